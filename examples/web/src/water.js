// Draws a river or open water with CDLOD patches, and floats a boat on it.
import * as THREE from 'three';
import { constant, loadImage, loadJson, textureOf, slopesOf } from './bake.js';
import { Floater } from './floater.js';
import { Interactions, posesAt } from './interactions.js';
import { Patches } from './patches.js';
import { setRiver } from './river.js';
import { fullTree, Selector } from './selection.js';

/**
 * @import { Image, Manifest } from './bake.js'
 * @import { Stage, View } from './stage.js'
 *
 * @typedef {object} Setting what is particular to a river, or to open water
 * @property {Record<string, string>} defines for surface.glsl
 * @property {Image} waves
 * @property {[number, number]} levels the lowest and highest elevations at rest
 * @property {{start: THREE.Vector2, length: number}} boat
 * @property {View['switches']} [switches]
 * @property {() => void} [update]
 */

/**
 * @param {Stage} stage
 * @param {Manifest} manifest
 * @param {THREE.Vector2} extent
 * @returns {Promise<Setting>}
 */
async function setOpenWater(stage, manifest, extent) {
  const [waves = constant(0, 0, 0), foam = constant(0)] = await Promise.all(
    ['displacement', 'foam'].map((name) => loadImage(manifest, name)),
  );
  const size = extent.x;
  stage.set({
    scale: size / 40,
    detail: Object.values(manifest.recipe.interactions ?? {}).some((list) => list.length > 0) ? 0 : 0.5,
    haze: 1 / (24 * size),
    waves: textureOf(waves),
    slopes: textureOf(
      slopesOf(waves, () => size),
      { mips: true },
    ),
    foam: textureOf(foam, { mips: true }),
  });
  const middle = extent.clone().multiplyScalar(0.5);
  stage.look(new THREE.Vector3(middle.x, middle.y, 0), 150, 13, size / 4);
  stage.set({ sun: new THREE.Vector3(-0.45, 0.75, 0.42).normalize() });
  return { defines: {}, waves, levels: [0, 0], boat: { start: middle, length: size / 20 } };
}

/**
 * @param {Stage} stage
 * @param {Manifest} manifest
 * @returns {Promise<View | undefined>} nothing unless the bake has a surface
 */
export async function viewWater(stage, manifest) {
  const { kind, grid, outputs } = manifest;
  const repeats = kind === 'waves';
  if (!(repeats ? outputs.displacement : kind === 'river' && outputs.height && outputs.depth)) return undefined;
  const extent = new THREE.Vector2(grid.width, grid.height).multiplyScalar(grid.cell_size);
  stage.origin.set(grid.origin[0], grid.origin[1], 0);
  stage.set({ extent, cell_size: grid.cell_size });
  const sky = await stage.addSky();
  const setting = repeats ? await setOpenWater(stage, manifest, extent) : await setRiver(stage, manifest, extent, sky);
  const { defines, levels, boat } = setting;
  stage.controls.maxPolarAngle = 0.495 * Math.PI;

  const reach = (repeats ? 1 : 3) * setting.waves.values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const covered = repeats ? { ...grid, width: 1024, height: 1024 } : grid;
  const tree = outputs.patches
    ? /** @type {import('./selection.js').Tree} */ (await loadJson('patches.json'))
    : fullTree(covered, levels[0] - reach, levels[1] + reach, reach);
  const patches = new Patches(new Selector(tree, stage.origin, repeats, 0.1 * boat.length));
  stage.set({
    morphs: Array.from({ length: 17 }, (_, level) => tree.levels[level]).flatMap((level) => [
      level?.morph_start ?? 0,
      level?.morph_end ?? 1,
    ]),
  });
  const water = new THREE.Mesh(patches.geometry, await stage.material('water', { defines }));
  water.frustumCulled = false;
  stage.scene.add(water);

  const lists = outputs.patches?.files.includes('patch_lists.json')
    ? await loadJson('patch_lists.json')
    : { frames: [] };
  const { frames } = /** @type {{frames: import('./interactions.js').Poses[]}} */ (lists);
  const interactions = await Interactions.create(stage, grid.cell_size, defines);
  const floater = new Floater(stage, await stage.square('probe', { defines }), boat.start, boat.length);
  const switches = {
    Wireframe: { checked: false },
    Levels: { checked: false },
    Boat: { checked: true },
    ...setting.switches,
  };

  const view = {
    switches,
    patches,
    floater,
    interactions,
    /** @type {View['update']} */
    update(time, seconds) {
      setting.update?.();
      const keyed = posesAt(frames, THREE.MathUtils.euclideanModulo(time / (manifest.recipe.loop.seconds ?? 1), 1));
      // Triangles grow with the distance from the eye, and the boat's margin with them.
      const away = stage.camera.position.distanceTo(
        new THREE.Vector3(floater.place.x, floater.place.y, stage.controls.target.z),
      );
      const margin = 1.6 * grid.cell_size * Math.max(1, (1.6 * away) / tree.levels[0].morph_start);
      const own = switches.Boat.checked ? floater.update(seconds, margin) : posesAt([], 0);
      const all = {
        effects: [...own.effects, ...keyed.effects],
        capsules: keyed.capsules,
        hulls: [...own.hulls, ...keyed.hulls],
      };
      // A finished displacement already holds the keyframes.
      interactions.disturb('OCTAVES' in defines ? all : own);
      interactions.show(all);
      stage.set({ shows_wires: switches.Wireframe.checked, shows_levels: switches.Levels.checked });
      const count = patches.update(stage.camera);
      return `${count} patches, ${(128 * patches.geometry.instanceCount).toLocaleString('en')} triangles`;
    },
  };
  return view;
}
