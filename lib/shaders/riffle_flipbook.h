// Finding and blending the frames of an animated output, in any layout.
#ifndef RIFFLE_FLIPBOOK_H
#define RIFFLE_FLIPBOOK_H
#include "riffle_types.h"

// Sample both frames, and take lerp(first, second, blend).
struct RiffleFrames {
  int first;
  int second;
  float blend;
};

// `seconds` and `frames` are the output's `timing`. Keep `time` small: take it modulo `seconds` on the CPU.
RiffleFrames riffle_frames(float time, float seconds, int frames) {
  float position = frac(time / seconds) * float(frames);
  RiffleFrames result;
  result.first = min(int(position), frames - 1);
  result.second = result.first + 1 == frames ? 0 : result.first + 1;
  result.blend = position - float(result.first);
  return result;
}

// The output's `width`, `height` and `layers`, and its `layout`.
struct RiffleLayout {
  int2 size;
  int layers;
  int columns;
  int rows;
  int gutter;
};

// The corner of a frame's layer in its page, in texels from the top left, and in z the page's index.
int3 riffle_cell(RiffleLayout pages, int frame, int layer) {
  int cell = frame * pages.layers + layer;
  int slot = cell % (pages.columns * pages.rows);
  int2 corner = int2(slot % pages.columns, slot / pages.columns) * (pages.size + 2 * pages.gutter) + pages.gutter;
  return int3(corner, cell / (pages.columns * pages.rows));
}

// Coordinates in the page for `uv` from 0 to 1 in the frame; pass frac(uv) for a tile. The gutter of an atlas makes
// hardware filtering right up to the frame's edge.
float2 riffle_page_uv(RiffleLayout pages, int3 cell, float2 uv) {
  return (float2(cell.xy) + uv * float2(pages.size)) /
         float2(int2(pages.columns, pages.rows) * (pages.size + 2 * pages.gutter));
}

// For filtering by hand where there is no gutter: the texels at (low.x, low.y), (high.x, low.y), (low.x, high.y)
// and (high.x, high.y) go to riffle_filter in that order.
struct RiffleTaps {
  int2 low;
  int2 high;
  float2 blend;
};

RiffleTaps riffle_taps(float2 uv, int2 size, bool tiles) {
  float2 texel = (tiles ? frac(uv) : saturate(uv)) * float2(size) - 0.5;
  RiffleTaps taps;
  taps.blend = texel - floor(texel);
  int2 low = int2(floor(texel));
  taps.low = tiles ? (low + size) % size : max(low, int2(0, 0));
  taps.high = tiles ? (low + 1) % size : min(low + 1, size - 1);
  return taps;
}

float4 riffle_filter(RiffleTaps taps, float4 a, float4 b, float4 c, float4 d) {
  return lerp(lerp(a, b, taps.blend.x), lerp(c, d, taps.blend.x), taps.blend.y);
}

#endif
