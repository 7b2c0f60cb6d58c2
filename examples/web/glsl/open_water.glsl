// What water.glsl needs to know of open water.

uniform float detail;  // 0 where the tile holds wakes, whose copies would show

// Two smaller copies of the tile stand in for the ripples that it is too coarse to hold.
vec2 wave_slope() {
  vec2 uv = riffle_map_uv(rest, extent);
  return slope_of(uv, 0, extent) +
         detail * (slope_of(3.7 * uv, 0, extent / 3.7) + slope_of(13.1 * uv, 0, extent / 13.1));
}

float lace() {
  return 0.6 * texture(patterns, rest / (3.1 * scale)).g + 0.6 * texture(patterns, rest / (0.9 * scale)).g - 0.11;
}

float foam_cover() {
  vec2 uv = riffle_map_uv(rest, extent);
  return moving(foam, uv, 0, dFdx(uv), dFdy(uv)).x;
}

float wetness() { return 1.0; }
vec3 mirrored(vec3 reflected) { return sky(reflected); }
bool is_stray() { return false; }

// Crests are thin enough for light to pass through them.
vec3 underwater(vec3 sight, vec3 normal, float pattern, float cover, float lit) {
  float crest = smoothstep(-0.2, 0.6, point.z / scale) * saturate(0.3 - 2.0 * dot(sight.xy, normal.xy));
  vec3 colour = mix(vec3(0.002, 0.016, 0.034), vec3(0.008, 0.075, 0.07), crest);
  return mix(colour, vec3(0.05, 0.17, 0.18), 0.6 * cover) * matte(normal, lit);
}
