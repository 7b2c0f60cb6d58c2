// Level ground: a bake's own square, or many of it if it tiles.
uniform bool tiles;
varying vec3 point;

#ifdef VERTEX
void main() {
  point = vec3(extent * (0.5 + position.xy * (tiles ? 100.0 : 0.5)), 0.0);
  place(point);
}
#else
// The sky behind a row of trees, whose edges make small ripples plain to see.
vec3 skyline(vec3 sight) {
  float tops = 0.5 * textureLod(patterns, 0.35 * sight.xy + 0.2 * sight.z, 0.0).r - 0.02;
  float cloud = textureLod(patterns, 0.3 * sight.xy + 0.4 * sight.z, 3.0).r;
  return mix(vec3(0.03, 0.045, 0.03),
             mix(sky(sight), horizon * (1.3 * cloud - 0.2) / (0.2 + 1.6 * sight.z * sight.z), 0.7) * 2.4,
             smoothstep(tops - 0.03, tops + 0.03, sight.z));
}
#endif
