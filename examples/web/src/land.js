// The ground around a river: the bake's `bed`, or banks made up from its depth. Hills go on beyond the map.
import * as THREE from 'three';
import { ImprovedNoise } from 'three/addons/math/ImprovedNoise.js';
import { valueAt } from './bake.js';
import { gridIndices } from './patches.js';

/** @import { Image } from './bake.js' */

const mostVertices = 6e5;
const hillRings = 36;
const perlin = new ImprovedNoise();

/**
 * Each texel's distance from the nearest wet one, in texels, by two chamfer sweeps.
 * @param {Image} depth
 */
function distancesToWater({ values, width, height }) {
  const distances = values.map((value) => (value > 0 ? 0 : width + height));
  for (const step of [1, -1]) {
    for (let count = 0, at = step > 0 ? 0 : values.length - 1; count < values.length; ++count, at += step) {
      const x = at % width;
      const from = (/** @type {number} */ right, /** @type {number} */ rows) =>
        x + right < 0 || x + right >= width ? Infinity : (distances[at + right - step * rows * width] ?? Infinity);
      distances[at] = Math.min(
        distances[at],
        from(-step, 0) + 1,
        from(0, 1) + 1,
        from(-1, 1) + 1.41,
        from(1, 1) + 1.41,
      );
    }
  }
  return distances;
}

export class Land {
  /**
   * Elevations are relative to the stage's origin.
   * @param {{height: Image, depth: Image, bed?: Image, terrain?: Image}} maps
   * @param {THREE.Vector2} extent
   * @param {number} scale of the scenery: 1 for a river some ten metres wide
   */
  constructor({ height, depth, bed, terrain }, extent, scale) {
    this.extent = extent;
    this.scale = scale;
    const texel = extent.x / depth.width;
    const distances = distancesToWater(depth);
    const values = new Float32Array(4 * distances.length);
    distances.forEach((texels, at) => {
      const u = ((at % depth.width) + 0.5) / depth.width;
      const v = 1 - (Math.floor(at / depth.width) + 0.5) / depth.height;
      const [level, away] = [valueAt(height, u, v), texels * texel];
      const lumps = 1 + 0.6 * perlin.noise((u * extent.x) / (3 * scale), (v * extent.y) / (3 * scale), 0.5);
      const bank = lumps * 0.55 * scale * Math.tanh((1.6 * away) / scale) + 0.1 * Math.min(away, 40 * scale);
      const given = bed ?? (texels > 0 ? terrain : undefined);
      const ground = given ? valueAt(given, u, v) : level - depth.values[at] + bank;
      values.set([ground, bed && terrain ? ground - valueAt(terrain, u, v) : 0, away, level], 4 * at);
    });
    /** @type {Image} the ground, an obstacle's height on it, the distance to water, and the water's level */
    this.image = { ...depth, values, channels: 4 };
  }

  /**
   * @param {number} east
   * @param {number} north
   */
  at(east, north) {
    const { x: width, y: height } = this.extent;
    const [ground, obstacle, shore] = [0, 1, 2].map((channel) =>
      valueAt(this.image, east / width, north / height, channel),
    );
    const beyond = Math.hypot(Math.max(-east, east - width, 0), Math.max(-north, north - height, 0));
    if (beyond === 0) return { ground, obstacle, shore };
    const wave = (/** @type {number} */ size) => perlin.noise(east / size, north / size, 0.5) * Math.min(size, beyond);
    const hills = 0.16 * beyond + 0.3 * wave(90 * this.scale) + 0.12 * wave(14 * this.scale);
    return { ground: ground - obstacle * Math.min(beyond / this.scale, 1) + hills, obstacle: 0, shore: shore + beyond };
  }

  geometry() {
    const { width, height } = this.image;
    const step = Math.ceil(Math.sqrt((width * height) / mostVertices));
    const span = Math.max(this.extent.x, this.extent.y, 100 * this.scale);
    const outward = Array.from({ length: hillRings }, (_, ring) => 2.5 * span * ((ring + 1) / hillRings) ** 3);
    /** @type {(texels: number, metres: number) => number[]} */
    const lines = (texels, metres) => [
      ...outward.map((away) => -away).reverse(),
      ...Array.from({ length: Math.ceil(texels / step) }, (_, index) => ((index * step + 0.5) * metres) / texels),
      ...outward.map((away) => metres + away),
    ];
    const [columns, rows] = [lines(width, this.extent.x), lines(height, this.extent.y)];
    const positions = new Float32Array(3 * columns.length * rows.length);
    rows.forEach((north, row) => {
      columns.forEach((east, column) =>
        positions.set([east, north, this.at(east, north).ground], 3 * (row * columns.length + column)),
      );
    });
    const geometry = new THREE.BufferGeometry().setAttribute('position', new THREE.BufferAttribute(positions, 3));
    geometry.setIndex(gridIndices(columns.length, rows.length)).computeVertexNormals();
    return geometry;
  }
}
