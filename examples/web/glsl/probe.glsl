// One pixel for each feeler: the height, the depth and the current of the water there.
#include "common.glsl"
#include "riffle_probe.h"
#include "surface.glsl"

#ifdef VERTEX
void main() { gl_Position = vec4(position, 1.0); }
#else
uniform vec2 feelers[5];
uniform sampler2DArray ground;

void main() {
  vec2 target = feelers[int(gl_FragCoord.x)];
  RiffleProbe probe = riffle_probe_start(target, waves_at(target));
  for (int count = 0; count < RIFFLE_PROBE_STEPS && length(probe.miss) > 1e-3 * cell_size; ++count) {
    vec2 rest = riffle_probe_guess(probe);
    probe = riffle_probe_learn(probe, rest, waves_at(rest));
  }
  float level = height_at(probe.rest) + probe.shift.z;
#ifdef RIVER
  bool is_on_map = target == clamp(target, vec2(0.0), extent);
  pixel = vec4(level, is_on_map ? max(level - still(ground, target).x, 0.0) : 0.0, still(flow, target).xy);
#else
  pixel = vec4(level, 1e6, 0.0, 0.0);
#endif
}
#endif
