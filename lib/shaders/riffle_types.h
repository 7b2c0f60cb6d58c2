// Lets the library, which uses HLSL's names, compile as GLSL too.
#ifndef RIFFLE_TYPES_H
#define RIFFLE_TYPES_H

// In GLSL, define RIFFLE_GLSL first. No built-in macro tells the two apart in every compiler.
#ifdef RIFFLE_GLSL
#define float2 vec2
#define float3 vec3
#define float4 vec4
#define int2 ivec2
#define int3 ivec3
#define int4 ivec4
#define uint2 uvec2
#define frac fract
#define lerp mix
#define rsqrt inversesqrt
#define atan2 atan
#define saturate(x) clamp(x, 0.0, 1.0)
#endif

#define RIFFLE_PI 3.14159265359
#define RIFFLE_GRAVITY 9.81

// The cosine and sine of an angle in turns. GPUs lose precision on large angles, so it is reduced first.
float2 riffle_turn(float turns) {
  float angle = 2.0 * RIFFLE_PI * (turns - floor(turns + 0.5));
  return float2(cos(angle), sin(angle));
}

#endif
