// The model of an open boat whose bottom is that of riffle_interaction.h.
import * as THREE from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { gridIndices } from './patches.js';

const stations = 25;
const ribs = 17;

/**
 * Its `uv` is the share of the way along, and from the keel to the gunwale; the seats and the rail have 2 there.
 * @param {import('./interactions.js').Hull} hull
 */
export function makeBoat({ length, beam, bow, rise }) {
  const half = beam / 2;
  const radius = bow > half ? (bow * bow + half * half) / beam : bow;
  const top = Math.max(rise, 0.3 * beam) + 0.06 * beam;
  /** @type {(ahead: number) => number} */
  const halfWidth = (ahead) =>
    half - radius + Math.sqrt(Math.max(radius ** 2 - Math.max(ahead - length / 2 + bow, 0) ** 2, 0));
  /** @type {(along: number, across: number) => THREE.Vector3} */
  const plank = (along, across) => {
    const ahead = (along - 0.5) * length;
    const port = halfWidth(ahead) * THREE.MathUtils.clamp((across * 8) / 7, -1, 1);
    const inside = Math.min(halfWidth(ahead) - Math.abs(port), ahead + length / 2, half);
    const sheer = top * (1 + 0.35 * Math.max(2 * along - 0.8, 0) ** 2);
    const isRim = Math.abs(across) === 1 || along === 0;
    return new THREE.Vector3(ahead, port, isRim ? sheer : rise * (1 - inside / half) ** 2 + 0.01 * beam);
  };

  const grid = Array.from({ length: stations * ribs }, (_, index) => {
    const row = Math.floor(index / stations);
    return [((index % stations) / (stations - 1)) ** 1.3, (2 * row) / (ribs - 1) - 1];
  });
  const shell = new THREE.BufferGeometry().setFromPoints(grid.map(([along, across]) => plank(along, across)));
  shell.setAttribute(
    'uv',
    new THREE.Float32BufferAttribute(
      grid.flatMap(([along, across]) => [along, Math.abs(across)]),
      2,
    ),
  );
  shell.setIndex(gridIndices(stations, ribs)).computeVertexNormals();

  const side = Array.from({ length: 21 }, (_, index) => index / 20);
  const outline = [...side.map((along) => plank(along, 1)), ...side.map((along) => plank(1 - along, -1))];
  const rail = new THREE.TubeGeometry(new THREE.CatmullRomCurve3(outline, true), 120, 0.028 * beam, 6, true);
  const seats = [-0.36, -0.08, 0.22].map((share) =>
    new THREE.BoxGeometry(0.085 * length, 1.96 * halfWidth((share + 0.04) * length), 0.03 * beam).translate(
      share * length,
      0,
      0.85 * top,
    ),
  );
  for (const fitting of [rail, ...seats]) fitting.attributes.uv.array.fill(2);
  return mergeGeometries([shell, rail, ...seats]);
}
