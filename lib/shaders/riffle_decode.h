// From texture samples to values. Import every texture as linear data, not sRGB.
#ifndef RIFFLE_DECODE_H
#define RIFFLE_DECODE_H
#include "riffle_types.h"

// From an output's entry in the manifest. All of its channels share these.
struct RiffleEncoding {
  float scale;
  float offset;     // for `height`, less the elevation that your vertices are relative to
  float zero_code;  // 0 where the entry has none
};

// Signed integer formats have a code for 0. Filtering and rounding leave a trace around it, which would make a lake
// drift, so anything within a tenth of a code is 0.
float4 riffle_decode(float4 stored, RiffleEncoding encoding) {
  float4 value = stored * encoding.scale + encoding.offset;
  if (encoding.zero_code <= 0.0) return value;
  float code = encoding.scale / (2.0 * encoding.zero_code - 1.0);
  return value * step(0.1 * code, abs(value));
}

// East, north and up, of unit length again after filtering.
float3 riffle_decode_normal(float4 stored, RiffleEncoding encoding) {
  return normalize(riffle_decode(stored, encoding).xyz);
}

// Texture coordinates, with v = 0 at the file's first row, for a point `position` metres east and north of the
// manifest's `grid.origin`. `extent` is the output's.
float2 riffle_map_uv(float2 position, float2 extent) {
  return float2(position.x / extent.x, 1.0 - position.y / extent.y);
}

#endif
