// The look of the banks and the bed.
uniform sampler2DArray
    ground;  // its elevation, an obstacle's height on it, the distance to water, and the water's level

// Tilts a normal by how `bump` changes from pixel to pixel.
vec3 bumped(vec3 normal, vec3 point, float bump) {
  vec3 right = cross(dFdy(point), normal);
  vec3 up = cross(normal, dFdx(point));
  float area = dot(dFdx(point), right);
  return normalize(abs(area) * normal - sign(area) * (dFdx(bump) * right + dFdy(bump) * up) + 1e-20);
}

// The colour, and the relief in metres.
vec4 gravel(vec2 point, float size) {
  vec2 large = texture(patterns, point / (5.5 * size)).ba;
  vec2 small = texture(patterns, point.yx / (1.9 * size)).ba;
  float is_large = smoothstep(0.1, 0.3, large.x) * smoothstep(0.4, 0.45, large.y);
  vec2 pebble = mix(small, vec2(large.x, 1.7 * (1.0 - large.y)), is_large);
  vec3 colour = mix(vec3(0.2, 0.14, 0.085), vec3(0.27, 0.265, 0.25), smoothstep(0.2, 0.7, pebble.y));
  return vec4(colour * (0.75 + 0.4 * sin(9.0 * pebble.y)) * (0.25 + pebble.x),
              size * (0.05 * large.x * is_large + 0.012 * small.x * (1.0 - is_large)));
}

vec4 stone(vec3 point, vec3 normal, float size) {
  vec3 facing = pow(abs(normal), vec3(4.0)) + 1e-6;
  vec3 at = point / (5.0 * size);
  vec2 grain = (texture(patterns, at.yz).rg * facing.x + texture(patterns, at.xz).rg * facing.y +
                texture(patterns, at.xy).rg * facing.z) /
               dot(facing, vec3(1.0));
  vec3 colour = mix(vec3(0.11, 0.1, 0.09), vec3(0.31, 0.285, 0.25), smoothstep(0.25, 0.75, grain.x));
  return vec4(colour * (1.15 - 0.4 * grain.y), size * (0.2 * grain.x - 0.012 * grain.y));
}

vec4 turf(vec2 point, float size) {
  float blades = clouds(point / (1.3 * size));
  float tufts = clouds(point.yx / (7.0 * size));
  vec3 colour = mix(vec3(0.028, 0.06, 0.016), vec3(0.135, 0.135, 0.045),
                    smoothstep(0.6, 1.4, clouds(point / (37.0 * size)) + tufts));
  return vec4(colour * (0.2 + 1.6 * blades), size * (0.07 * blades + 0.3 * tufts));
}
