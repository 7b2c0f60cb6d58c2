#define SHADOWS
#include "common.glsl"
#include "daylight.glsl"

varying vec3 point;
varying vec3 outward;
varying vec2 bough;      // out along it and across it; −1 on the trunk
flat varying vec2 tree;  // its shade and its height

#ifdef VERTEX
in vec2 uv;
in mat4 instanceMatrix;

void main() {
  point = (instanceMatrix * vec4(position, 1.0)).xyz;
  outward = mat3(instanceMatrix) * vec3(position.xy, 0.06);
  bough = uv;
  tree = vec2(fract(7.3 * instanceMatrix[3].x), instanceMatrix[2].z);
  place(point);
}
#else
void main() {
  // Twigs run forward from the bough's spine.
  float twig = abs(fract(7.0 * bough.x - 2.2 * abs(bough.y)) - 0.5);
  float to_edge = 1.0 - abs(bough.y) / max(min(bough.x / 0.55, (1.0 - bough.x) / 0.45), 1e-3);
  if (bough.x >= 0.0 && twig > 0.08 + 0.55 * to_edge) discard;
  vec3 needles = mix(vec3(0.018, 0.05, 0.02), vec3(0.06, 0.1, 0.018), tree.x) * (0.25 + 1.5 * bough.x * bough.x) *
                 (1.3 - 1.2 * twig);
  vec3 colour = bough.x < 0.0 ? vec3(0.05, 0.035, 0.025) : needles;
  pixel =
      develop(colour * matte(normalize(normalize(outward) + 0.4 * sun), sunlit(point + 0.03 * tree.y * sun)), point);
}
#endif
