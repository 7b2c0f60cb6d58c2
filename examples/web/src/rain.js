// Plays ripples, puddles and glass, and shows any other bake's images as they are.
import * as THREE from 'three';
import { constant, loadImage, textureOf } from './bake.js';

/**
 * @import { Manifest } from './bake.js'
 * @import { Stage, View } from './stage.js'
 */

/** Of each kind's shader; it needs one of the first list, and uses the second. */
const wanted = new Map([
  ['ripples', [['spots', 'normal'], []]],
  ['puddles', [['flood'], []]],
  ['glass', [['normal'], ['mask', 'trail']]],
]);

/**
 * @param {Stage} stage
 * @param {Manifest} manifest
 * @returns {Promise<View | undefined>} nothing unless the bake has a scene
 */
export async function viewRain(stage, manifest) {
  const { kind, grid, outputs, ripples, puddles, timeline, recipe } = manifest;
  const [choices = [], extras = []] = wanted.get(kind) ?? [];
  const chosen = choices.find((name) => name in outputs);
  if (!chosen) return undefined;
  for (const name of [chosen, ...extras])
    stage.set({ [`${name}_map`]: textureOf((await loadImage(manifest, name)) ?? constant(0)) });
  const extent = new THREE.Vector2(grid.width, grid.height).multiplyScalar(grid.cell_size);
  const seconds = recipe.loop.seconds ?? 1;
  stage.set({ extent, puddles, tiles: outputs[chosen].tiles, strength: recipe.strength, ...ripples });
  (await stage.addSky()).visible = kind !== 'glass';
  stage.scene.add(await stage.square(kind, { defines: { [chosen.toUpperCase()]: '' } }));

  if (kind === 'glass') {
    stage.look(new THREE.Vector3(), 90, 0, 1.15 * extent.y);
    Object.assign(stage.controls, { minAzimuthAngle: -1, maxAzimuthAngle: 1, screenSpacePanning: true });
  } else {
    stage.look(new THREE.Vector3(extent.x / 2, extent.y / 2, 0), 80, 27, 0.8 * extent.x);
    stage.controls.maxPolarAngle = 0.49 * Math.PI;
    stage.set({ haze: 1 / (60 * extent.x) });
  }
  return {
    update(time) {
      if (!timeline) return kind;
      const position = THREE.MathUtils.euclideanModulo(time / seconds, 1) * (timeline.flood.length - 1);
      const frame = Math.floor(position);
      const now = (/** @type {number[]} */ list) =>
        THREE.MathUtils.lerp(list[frame], list[frame + 1] ?? list[frame], position - frame);
      const [flood, evaporated] = [now(timeline.flood), now(timeline.evaporated)];
      stage.set({ flood, evaporated });
      return evaporated > 0
        ? `${(1000 * evaporated).toFixed(1)} mm evaporated`
        : `${Math.round(100 * flood)}% of the shower`;
    },
  };
}

/**
 * The first image that moves, or else the first.
 * @param {Stage} stage
 * @param {Manifest} manifest
 * @returns {Promise<View>}
 */
export async function viewImage(stage, manifest) {
  const names = Object.keys(manifest.outputs).filter((name) => manifest.outputs[name].channels);
  const name = names.find((candidate) => manifest.outputs[candidate].timing) ?? names[0];
  const image = await loadImage(manifest, name);
  if (!image) throw new Error('This bake has no image to show.');
  const low = image.values.reduce((least, value) => Math.min(least, value));
  const high = image.values.reduce((most, value) => Math.max(most, value));
  stage.set({
    shown: textureOf(image, { exact: true }),
    layers: image.layers,
    is_grey: image.channels === 1,
    span: [low, high],
  });
  stage.set({ extent: new THREE.Vector2(image.width, image.height).divideScalar(Math.max(image.width, image.height)) });
  stage.scene.add(await stage.square('image'));
  stage.look(new THREE.Vector3(), 90, 0, 1.35);
  Object.assign(stage.controls, { enableRotate: false, screenSpacePanning: true });
  return { update: () => `${name}, from ${low.toPrecision(3)} to ${high.toPrecision(3)}` };
}
