// An output's values, stretched from black to white.
#include "common.glsl"

varying vec2 uv;

#ifdef VERTEX
void main() {
  uv = 0.5 + vec2(0.5, -0.5) * position.xy;
  place(0.5 * vec3(position.x * extent.x, 0.0, position.y * extent.y));
}
#else
uniform sampler2DArray shown;
uniform bool is_grey;
uniform vec2 span;

void main() {
  vec3 value = (moving(shown, uv, 0).rgb - span.x) / max(span.y - span.x, 1e-20);
  pixel = vec4(is_grey ? value.rrr : value, 1.0);
}
#endif
