// Painted planks outside, and bare wood within.
#ifdef RIVER
#define SHADOWS
#endif
#include "common.glsl"
#include "daylight.glsl"

varying vec3 point;
varying vec3 smooth_normal;
varying vec2 plank;

#ifdef VERTEX
uniform mat4 modelMatrix;
in vec3 normal;
in vec2 uv;

void main() {
  point = (modelMatrix * vec4(position, 1.0)).xyz;
  smooth_normal = mat3(modelMatrix) * normal;
  plank = uv;
  place(point);
}
#else
void main() {
  vec3 normal = normalize(gl_FrontFacing ? smooth_normal : -smooth_normal);
  float seam = 0.6 + 0.4 * smoothstep(0.0, 0.15, abs(fract(8.0 * plank.y + 0.5) - 0.5));
  float rib = 1.0 - 0.35 * smoothstep(0.38, 0.42, abs(fract(11.0 * plank.x) - 0.5));
  vec3 wood = vec3(0.36, 0.19, 0.07) * (0.6 + 0.8 * clouds(plank * vec2(0.2, 3.0)));
  vec3 colour = plank.y > 1.5    ? vec3(0.55, 0.42, 0.26)
                : gl_FrontFacing ? wood * seam * rib * (0.45 + 0.55 * plank.y)
                                 : vec3(0.5, 0.03, 0.015) * seam;
  pixel = develop(colour * matte(normal, sunlit(point)), point);
}
#endif
