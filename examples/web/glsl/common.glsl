// What all the shaders share. Each file holds both stages, and positions are east, north and up.
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler2DArray;
precision highp sampler2DShadow;
#define RIFFLE_GLSL
#include "riffle_decode.h"
#include "riffle_flipbook.h"

uniform mat4 projectionMatrix;
uniform mat4 viewMatrix;
uniform vec3 cameraPosition;
uniform float time;
uniform vec2 extent;

#ifdef VERTEX
#define varying out
in vec3 position;

void place(vec3 point) { gl_Position = projectionMatrix * (viewMatrix * vec4(point, 1.0)); }
#else
#define varying in
out vec4 pixel;
#endif

// Each output of the bake is an array of its frames' layers.
uniform float loop_seconds;
uniform int layers;

vec4 still(sampler2DArray map, vec2 point) { return textureLod(map, vec3(riffle_map_uv(point, extent), 0.0), 0.0); }

vec4 moving(sampler2DArray map, vec2 uv, int layer, vec2 per_column, vec2 per_row) {
  RiffleFrames frames = riffle_frames(time, loop_seconds, textureSize(map, 0).z / layers);
  return mix(textureGrad(map, vec3(uv, float(frames.first * layers + layer)), per_column, per_row),
             textureGrad(map, vec3(uv, float(frames.second * layers + layer)), per_column, per_row), frames.blend);
}

vec4 moving(sampler2DArray map, vec2 uv, int layer) { return moving(map, uv, layer, vec2(0.0), vec2(0.0)); }
