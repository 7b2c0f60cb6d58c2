// CDLOD selection over patches.json, as riffle::surface does it.
import * as THREE from 'three';

/**
 * @typedef {{level: number, x: number, y: number, min: number[], max: number[], children: number[]}} Node
 * @typedef {{size: number, range: number, morph_start: number, morph_end: number}} Level
 * @typedef {{levels: Level[], nodes: Node[]}} Tree
 */

export const patchCells = 16;

/**
 * For a bake without `patches`: a full tree over the grid, whose boxes all run between two elevations.
 * @param {import('./bake.js').Manifest['grid']} grid
 * @param {number} low
 * @param {number} high
 * @param {number} sideways
 * @returns {Tree}
 */
export function fullTree({ origin, cell_size: cell, width, height }, low, high, sideways) {
  const count = 1 + Math.max(0, Math.ceil(Math.log2(Math.max(width, height) / patchCells)));
  const finest = 8 * patchCells * cell + 2 * (high - low + 2 * sideways);
  const levels = Array.from({ length: count }, (_, level) => {
    const range = finest * 2 ** level;
    return { size: patchCells * cell * 2 ** level, range, morph_start: 0.83 * range, morph_end: 0.99 * range };
  });
  /** @type {Node[]} */
  const nodes = [];
  /** @type {(level: number, x: number, y: number) => number[]} */
  const add = (level, x, y) => {
    const size = levels[level]?.size;
    if (!size || x * size >= width * cell || y * size >= height * cell) return [];
    const min = [origin[0] + x * size - sideways, origin[1] + y * size - sideways, low];
    const max = [min[0] + size + 2 * sideways, min[1] + size + 2 * sideways, high];
    const index = nodes.push({ level, x, y, min, max, children: [] }) - 1;
    nodes[index].children = [0, 1, 2, 3].flatMap((child) => add(level - 1, 2 * x + (child & 1), 2 * y + (child >> 1)));
    return [index];
  };
  add(count - 1, 0, 0);
  return { levels, nodes };
}

export class Selector {
  #frustum = new THREE.Frustum();
  #matrix = new THREE.Matrix4();
  #box = new THREE.Box3();
  #shift = new THREE.Vector3();

  /**
   * @param {Tree} tree
   * @param {THREE.Vector3} origin that the camera is relative to
   * @param {boolean} repeats
   * @param {number} slack by which interactions may move the water out of its boxes
   */
  constructor(tree, origin, repeats, slack) {
    this.tree = tree;
    this.origin = origin;
    this.slack = slack;
    const top = tree.levels[tree.levels.length - 1];
    this.viewDistance = repeats ? Math.max(top.range, 12 * top.size) : Infinity;
  }

  /**
   * Calls `draw` with each quadrant of each patch. Returns the number of patches.
   * @param {THREE.Camera} camera
   * @param {(level: number, x: number, y: number, quadrant: number) => void} draw
   */
  select(camera, draw) {
    const { levels, nodes } = this.tree;
    if (nodes.length === 0) return 0;
    const eye = camera.position;
    const top = levels.length - 1;
    const root = levels[top].size;
    this.#frustum.setFromProjectionMatrix(
      this.#matrix.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse),
    );
    let [patches, rootX, rootY] = [0, 0, 0];

    /** @type {(node: Node) => number} the distance from the eye, or NaN out of view */
    const distanceTo = (node) => {
      this.#box.min.fromArray(node.min);
      this.#box.max.fromArray(node.max);
      const distance = this.#box.translate(this.#shift).distanceToPoint(eye);
      const isSeen = distance <= this.viewDistance && this.#frustum.intersectsBox(this.#box.expandByScalar(this.slack));
      return isSeen ? distance : NaN;
    };
    /** @type {(node: Node) => void} */
    const visit = (node) => {
      let quadrants = node.level === 0 ? 0b1111 : 0;
      for (const index of node.children) {
        const child = nodes[index];
        const distance = distanceTo(child);
        if (distance <= levels[child.level].range) visit(child);
        else if (distance > 0) quadrants |= 1 << ((child.x & 1) + 2 * (child.y & 1));
      }
      const perRoot = 2 ** (top - node.level);
      for (let quadrant = 0; quadrant < 4; ++quadrant) {
        if ((quadrants >> quadrant) & 1) draw(node.level, rootX * perRoot + node.x, rootY * perRoot + node.y, quadrant);
      }
      if (quadrants !== 0) ++patches;
    };

    /** @type {(at: number, side: number) => number} */
    const lastRoot = (at, side) =>
      this.viewDistance < Infinity ? Math.floor((at + side * this.viewDistance) / root) : 0;
    for (rootY = lastRoot(eye.y, -1); rootY <= lastRoot(eye.y, 1); ++rootY) {
      for (rootX = lastRoot(eye.x, -1); rootX <= lastRoot(eye.x, 1); ++rootX) {
        this.#shift.set(rootX * root, rootY * root, 0).sub(this.origin);
        if (distanceTo(nodes[0]) >= 0) visit(nodes[0]);
      }
    }
    return patches;
  }
}
