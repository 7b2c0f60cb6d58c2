// The sky, the sun's shadows, and the film.
uniform vec3 sun;
uniform float haze;          // per metre
uniform bool is_mirrored;    // while the surroundings are drawn for the water to reflect
uniform sampler2D patterns;  // clouds, lace, and a pebble's dome and shade

const vec3 sun_colour = vec3(2.5, 2.15, 1.65);
const vec3 sky_light = vec3(0.3, 0.42, 0.6);
const vec3 horizon = vec3(0.66, 0.78, 0.92);

float clouds(vec2 uv) { return texture(patterns, uv).r; }

vec3 sky(vec3 sight) {
  float up = max(sight.z, 0.0);
  vec3 clear = mix(vec3(0.1, 0.27, 0.72), horizon, exp(-5.0 * up));
  vec2 overhead = 0.11 * sight.xy / (up + 0.16);
  float thickness = textureLod(patterns, overhead, 0.0).r;
  float toward_sun = textureLod(patterns, overhead + 0.008 * sun.xy, 0.0).r;
  vec3 cloud = vec3(1.25, 1.22, 1.2) * clamp(0.95 + 3.0 * (thickness - toward_sun), 0.6, 1.3);
  return mix(clear, cloud, smoothstep(0.53, 0.72, thickness) * smoothstep(0.0, 0.12, up)) +
         sun_colour * (0.2 * pow(max(dot(sight, sun), 0.0), 24.0));
}

#ifdef SHADOWS
uniform sampler2DShadow shadows;
uniform mat4 to_sun;

float sunlit(vec3 point) {
  vec3 seen = 0.5 + 0.5 * (to_sun * vec4(point, 1.0)).xyz - vec3(0.0, 0.0, 4e-4);
  float light = 0.0;
  for (int tap = 0; tap < 4; ++tap)
    light += 0.25 * textureLod(shadows, seen + vec3(7e-4 * riffle_turn(0.25 * float(tap) + 0.1), 0.0), 0.0);
  return mix(light, 1.0, smoothstep(0.45, 0.5, max(abs(seen.x - 0.5), abs(seen.y - 0.5))));
}
#else
float sunlit(vec3 point) { return 1.0; }
#endif

vec3 matte(vec3 normal, float lit) {
  return sun_colour * (lit * max(dot(normal, sun), 0.0)) + mix(vec3(0.1, 0.11, 0.06), sky_light, 0.5 + 0.5 * normal.z);
}

// Of water, by Schlick's formula.
float fresnel(vec3 sight, vec3 normal) { return 0.02 + 0.98 * pow(1.0 - saturate(-dot(sight, normal)), 5.0); }

// The sun's image, spread over about `blur` radians.
vec3 glint(vec3 reflected, float blur) {
  float away = 1.0 + 2.0 * (1.0 - dot(reflected, sun)) / (blur * blur);
  return sun_colour / (blur * blur * away * away);
}

vec4 develop(vec3 light) {
  if (is_mirrored) return vec4(light, 1.0);
  vec3 exposed = pow(max(light, 0.0), vec3(1.3));
  return vec4(pow(exposed / (exposed + 0.36), vec3(1.0 / 2.2)), 1.0);
}

vec4 develop(vec3 light, vec3 point) {
  return develop(mix(horizon, light, exp(-haze * distance(point, cameraPosition))));
}
