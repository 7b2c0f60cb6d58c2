// Adds one effect particle to the offset buffer.
#include "common.glsl"
#include "riffle_interaction.h"

uniform RiffleOffsetArea area;
varying vec2 point;
flat varying vec2 own_centre;
flat varying vec4 own_shape;

#ifdef VERTEX
in vec2 centre;
in vec4 shape;  // radius, amplitude, ring and sharpness

void main() {
  own_centre = centre;
  own_shape = shape;
  point = centre + position.xy * (shape.x + shape.z);
  gl_Position = vec4(2.0 * riffle_offset_uv(area, point) - 1.0, 0.0, 1.0);
}
#else
void main() {
  RiffleEffect effect = RiffleEffect(own_centre, own_shape.x, own_shape.y, own_shape.z, own_shape.w);
  pixel = vec4(riffle_encode_offset(riffle_effect(effect, point), area), 0.0);
}
#endif
