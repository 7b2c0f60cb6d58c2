// The water's mesh: one quadrant of a patch, drawn once for each that the camera selects.
import * as THREE from 'three';
import { patchCells } from './selection.js';

const mostQuadrants = 1 << 16;

/**
 * Two triangles for each cell of a grid of vertices. The morph needs every diagonal to run the same way.
 * @param {number} columns
 * @param {number} rows
 */
export function gridIndices(columns, rows) {
  const indices = new Uint32Array(6 * (columns - 1) * (rows - 1));
  for (let y = 0, at = 0; y + 1 < rows; ++y) {
    for (let x = 0; x + 1 < columns; ++x, at += 6) {
      const corner = y * columns + x;
      indices.set([corner, corner + 1, corner + columns + 1, corner, corner + columns + 1, corner + columns], at);
    }
  }
  return new THREE.BufferAttribute(indices, 1);
}

export class Patches {
  geometry = new THREE.InstancedBufferGeometry();
  #nodes = new THREE.InstancedBufferAttribute(new Float32Array(4 * mostQuadrants), 4).setUsage(THREE.DynamicDrawUsage);

  /** @param {import('./selection.js').Selector} selector */
  constructor(selector) {
    this.selector = selector;
    const side = patchCells / 2 + 1;
    const corners = Array.from({ length: side * side }, (_, index) => [index % side, Math.floor(index / side), 0]);
    this.geometry.setAttribute('position', new THREE.Float32BufferAttribute(corners.flat(), 3));
    this.geometry.setAttribute('node', this.#nodes);
    this.geometry.setIndex(gridIndices(side, side));
  }

  /**
   * Returns the number of patches.
   * @param {THREE.Camera} camera
   */
  update(camera) {
    let count = 0;
    const patches = this.selector.select(camera, (level, x, y, quadrant) => {
      if (count < mostQuadrants) this.#nodes.setXYZW(count++, x, y, level, quadrant);
    });
    this.geometry.instanceCount = count;
    this.#nodes.addUpdateRange(0, 4 * count);
    this.#nodes.needsUpdate = true;
    return patches;
  }
}
