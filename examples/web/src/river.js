// Sets a river in its valley.
import * as THREE from 'three';
import { constant, loadImage, textureOf, slopesOf, valueAt } from './bake.js';
import { plantForest } from './forest.js';
import { Land } from './land.js';
import { Lighting } from './lighting.js';

/** @import { Image, Manifest } from './bake.js' */

/**
 * The wet point that scores highest, on a coarse lattice.
 * @param {Image} depth
 * @param {(u: number, v: number) => number} score
 */
function bestPoint(depth, score) {
  let best = { u: 0.5, v: 0.5, score: -Infinity };
  for (let u = 0.04; u < 0.96; u += 0.004) {
    for (let v = 0.04; v < 0.96; v += 0.004) {
      if (valueAt(depth, u, v) > 0 && score(u, v) > best.score) best = { u, v, score: score(u, v) };
    }
  }
  return new THREE.Vector2(best.u, best.v);
}

/**
 * @param {import('./stage.js').Stage} stage
 * @param {Manifest} manifest
 * @param {THREE.Vector2} extent
 * @param {THREE.Object3D} sky
 * @returns {Promise<import('./water.js').Setting>}
 */
export async function setRiver(stage, manifest, extent, sky) {
  const hasTiles = ['waves', 'flow', 'amplitude', 'modulation'].every((name) => name in manifest.outputs);
  const names = [
    'height',
    'depth',
    'bed',
    'terrain',
    'flow',
    'foam',
    'amplitude',
    'modulation',
    hasTiles ? 'waves' : 'displacement',
  ];
  const [
    height = constant(0),
    depth = constant(1),
    bed,
    terrain,
    flow = constant(0, 0),
    foam,
    amplitude,
    modulation,
    waves,
  ] = await Promise.all(names.map((name) => loadImage(manifest, name)));
  const highest = height.values.reduce((most, value) => Math.max(most, value));
  stage.origin.z = height.values.reduce((least, value) => Math.min(least, value));
  for (const image of [height, bed, terrain])
    image?.values.forEach((value, at, all) => (all[at] = value - stage.origin.z));

  const octaves = manifest.octaves ?? [];
  const wavelength = octaves[0]?.wavelength ?? 3;
  const scale = wavelength / 3;
  const land = new Land({ height, depth, bed, terrain }, extent, Math.sqrt(scale));
  const motion = waves ?? constant(0, 0, 0);
  const filled = [0, 1, 2, 3].map((index) => octaves[Math.min(index, octaves.length - 1)]);
  stage.set({
    scale,
    haze: 1 / (1100 * Math.sqrt(scale) + 4 * extent.length()),
    ground: textureOf(land.image, { exact: true }),
    height: textureOf(height, { exact: true }),
    flow: textureOf(flow),
    foam: textureOf(foam ?? constant(0)),
    amplitude: textureOf(amplitude ?? constant(0, 0, 0, 0)),
    modulation: textureOf(modulation ?? constant(1, 0.5)),
    layers: motion.layers,
    waves: textureOf(motion),
    slopes: textureOf(
      slopesOf(motion, (layer) => (hasTiles ? octaves[layer].size : extent.x)),
      { mips: true },
    ),
    octaves: filled,
    band_limits: filled.map((octave) => octave.band_limit),
  });

  // Where the preview looks, or else upstream at the liveliest deep water.
  /** @type {(u: number, v: number) => THREE.Vector2} */
  const flowAt = (u, v) => new THREE.Vector2(valueAt(flow, u, v, 0), valueAt(flow, u, v, 1));
  /** @type {(u: number, v: number) => number} */
  const discharge = (u, v) => valueAt(depth, u, v) * (0.05 + flowAt(u, v).length());
  const preview = manifest.recipe.preview ?? {};
  const focus = preview.look_at
    ? new THREE.Vector2(preview.look_at[0] - stage.origin.x, preview.look_at[1] - stage.origin.y).divide(extent)
    : bestPoint(depth, (u, v) => discharge(u, v) * (u * (1 - u) * v * (1 - v)) ** 2);
  const target = new THREE.Vector3(focus.x * extent.x, focus.y * extent.y, valueAt(height, focus.x, focus.y));
  // The flow at one point may be an eddy's.
  const downstream = new THREE.Vector2();
  for (let count = 0; count < 200; ++count) {
    const { x: u, y: v } = new THREE.Vector2(0.2 * wavelength * Math.sqrt(count), 0)
      .rotateAround(new THREE.Vector2(), 2.4 * count)
      .divide(extent)
      .add(focus);
    downstream.addScaledVector(flowAt(u, v), valueAt(depth, u, v));
  }
  const upstream = THREE.MathUtils.radToDeg(downstream.angle()) + 195;
  stage.look(target, preview.direction ?? upstream, 14, preview.distance ?? 7 * wavelength);

  const ground = new THREE.Mesh(land.geometry(), await stage.material('land'));
  const trees = plantForest(land, await stage.material('forest'), target, stage.camera.position);
  const lighting = new Lighting(stage, sky, ground, trees, (east, north) =>
    Math.max(land.at(east, north).ground, valueAt(height, east / extent.x, north / extent.y)),
  );
  const showsTrees = { checked: true };
  const launch = focus.clone().sub(downstream.setLength(4 * wavelength).divide(extent));
  const nearLaunch = (/** @type {number} */ u, /** @type {number} */ v) =>
    1 / (2 * wavelength + new THREE.Vector2(u, v).sub(launch).multiply(extent).length());
  return {
    defines: { RIVER: '', ...(hasTiles && { OCTAVES: String(octaves.length) }) },
    waves: motion,
    levels: [stage.origin.z, highest],
    boat: {
      start: bestPoint(depth, (u, v) => discharge(u, v) * nearLaunch(u, v) ** 3).multiply(extent),
      length: wavelength,
    },
    switches: { Trees: showsTrees },
    update() {
      trees.visible = showsTrees.checked;
      lighting.update();
    },
  };
}
