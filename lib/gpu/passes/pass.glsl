// What every pass shares. An image is a buffer of floats: channel by channel, then row by row from the south.
#extension GL_EXT_scalar_block_layout : require
#define RIFFLE_GLSL
#include "riffle_types.h"

#define READS(slot, type, name) \
  layout(binding = slot, scalar) readonly restrict buffer name##_block { type name[]; }
#define WRITES(slot, type, name) \
  layout(binding = slot, scalar) restrict buffer name##_block { type name[]; }
#define CONSTANTS layout(push_constant, scalar) uniform Constants

// The host sets these: 64 × 4 for a grid, and 256 × 1 for a list.
layout(local_size_x_id = 0, local_size_y_id = 1) in;
const int group_threads = 256;

ivec2 here() { return ivec2(gl_GlobalInvocationID.xy); }
bool is_outside(ivec2 size) { return any(greaterThanEqual(here(), size)); }
int at(ivec2 size, ivec2 texel, int channel) { return (channel * size.y + texel.y) * size.x + texel.x; }

#define READ2(image, size, texel) vec2(image[at(size, texel, 0)], image[at(size, texel, 1)])
#define READ3(image, size, texel) vec3(READ2(image, size, texel), image[at(size, texel, 2)])
#define WRITE3(image, size, value) \
  for (int channel = 0; channel < 3; ++channel) image[at(size, here(), channel)] = (value)[channel]

// Bilinear filtering of `read(texel)`, a vec4, at the RiffleTaps of riffle_flipbook.h.
#define FILTER(taps, read)                                                                                        \
  riffle_filter(taps, read(taps.low), read(ivec2(taps.high.x, taps.low.y)), read(ivec2(taps.low.x, taps.high.y)), \
                read(taps.high))
