// Plays the flipbooks of a `splashes` bake smoothly. With the frames from riffle_frames, and a variant's layer:
//
//   float4 uvs = riffle_splash_uvs(uv, motion(frames.first, uv), frames.blend);
//   float4 splash = riffle_blend_splash(float4(normal(frames.first, uvs.xy), opacity(frames.first, uvs.xy)),
//                                       float4(normal(frames.second, uvs.zw), opacity(frames.second, uvs.zw)),
//                                       frames.blend);
#ifndef RIFFLE_SPLASHES_H
#define RIFFLE_SPLASHES_H
#include "riffle_types.h"

// Where the water that is now at `uv` was in the first frame, and will be in the second.
float4 riffle_splash_uvs(float2 uv, float2 motion, float blend) {
  return saturate(float4(uv - motion * blend, uv + motion * (1.0 - blend)));
}

// The normal (right, up, towards the camera) and the opacity. An empty texel has no say in the normal.
float4 riffle_blend_splash(float4 first, float4 second, float blend) {
  float early = first.w * (1.0 - blend);
  float late = second.w * blend;
  return float4(normalize(first.xyz * early + second.xyz * late + float3(0.0, 0.0, 0.01)), early + late);
}

#endif
