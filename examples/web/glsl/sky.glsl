#include "common.glsl"
#include "daylight.glsl"

varying vec3 sight;

#ifdef VERTEX
void main() {
  sight = vec3(position.x / projectionMatrix[0][0], position.y / projectionMatrix[1][1], -1.0) * mat3(viewMatrix);
  gl_Position = vec4(position.xy, 1.0, 1.0);
}
#else
void main() { pixel = develop(sky(normalize(sight)) + 3e-4 * glint(normalize(sight), 0.004)); }
#endif
