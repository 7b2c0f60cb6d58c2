// Spruces on the dry ground. They are scenery, and no part of the bake.
import * as THREE from 'three';

const mostTrees = 900;
const { seededRandom } = THREE.MathUtils;

/** One unit tall. Each bough is a drooping roof of two kites, whose `uv` runs out along it and across it. */
function makeSpruce() {
  const boughs = 130;
  /** @type {number[]} */
  const positions = [];
  /** @type {number[]} */
  const uvs = [];
  for (let bough = 0; bough < boughs; ++bough) {
    const up = (bough / boughs) ** 0.9;
    const reach = (0.21 * (1 - up) ** 0.85 + 0.018) * (0.7 + 0.5 * seededRandom());
    const [cos, sin] = [Math.cos(2.4 * bough), Math.sin(2.4 * bough)];
    /** @type {(out: number, side: number) => void} */
    const corner = (out, side) => {
      const drop = (0.55 - 0.9 * up) * out + 0.22 * Math.abs(side);
      positions.push(
        reach * (out * cos - 0.36 * side * sin),
        reach * (out * sin + 0.36 * side * cos),
        0.17 + 0.8 * up - reach * drop,
      );
      uvs.push(out, side);
    };
    for (const side of [-1, 1])
      [
        [0, 0],
        [1, 0],
        [0.55, side],
      ].forEach(([out, across]) => corner(out, across));
  }
  const trunk = new THREE.ConeGeometry(0.015, 1.1, 5, 1, true)
    .rotateX(Math.PI / 2)
    .translate(0, 0, 0.45)
    .toNonIndexed();
  positions.push(...trunk.attributes.position.array);
  uvs.push(...new Array(2 * trunk.attributes.position.count).fill(-1));
  return new THREE.BufferGeometry()
    .setAttribute('position', new THREE.Float32BufferAttribute(positions, 3))
    .setAttribute('uv', new THREE.Float32BufferAttribute(uvs, 2));
}

/**
 * @param {import('./land.js').Land} land
 * @param {THREE.Material} material
 * @param {THREE.Vector3} centre about which they stand thickest
 * @param {THREE.Vector3} eye that none may block
 */
export function plantForest(land, material, centre, eye) {
  seededRandom(7);
  const forest = new THREE.InstancedMesh(makeSpruce(), material, mostTrees);
  const sight = new THREE.Line3(eye, centre);
  forest.count = 0;
  for (let tried = 0; tried < mostTrees; ++tried) {
    const away = land.scale * (3.1 * Math.sqrt(tried) + 0.1 * tried + 3 * seededRandom());
    const turn = 2.4 * tried + seededRandom() / Math.sqrt(tried + 1);
    const place = new THREE.Vector3(centre.x + away * Math.cos(turn), centre.y + away * Math.sin(turn), 0);
    const { ground, obstacle, shore } = land.at(place.x, place.y);
    const tall = land.scale * Math.min(2 + (0.9 * shore) / land.scale, 11) * (0.55 + 0.7 * seededRandom());
    const middle = place.clone().setZ(ground + tall / 2);
    const blocks = sight.closestPointToPoint(middle, true, new THREE.Vector3()).distanceTo(middle) < 0.9 * tall;
    if (shore < 2.2 * land.scale || obstacle > 0.01 || blocks) continue;
    const matrix = new THREE.Matrix4().makeRotationZ(6.3 * seededRandom()).scale(new THREE.Vector3(tall, tall, tall));
    forest.setMatrixAt(forest.count++, matrix.setPosition(place.setZ(ground)));
  }
  return forest;
}
