// Effects, capsules and hulls: those of patch_lists.json, and the floating boat's. It draws the offset buffer.
import * as THREE from 'three';
import { makeBoat } from './boat.js';

/**
 * @typedef {{centre: number[], radius: number, amplitude: number, ring: number, sharpness: number}} Effect
 * @typedef {{from: number[], to: number[], radius: number, velocity: number[]}} Capsule
 * @typedef {{keel: number[], heading: number, pitch: number, roll: number, length: number, beam: number, bow: number,
 *            rise: number, margin: number}} Hull
 * @typedef {{effects: Effect[], capsules: Capsule[], hulls: Hull[]}} Poses in world metres
 */

// As in surface.glsl.
const mostBodies = 8;
const mostEffects = 4096;
const bufferSide = 512;
const { degToRad } = THREE.MathUtils;

/**
 * Blends numbers wherever they lie in two values of one shape.
 * @template T
 * @param {T} from
 * @param {T} to
 * @param {number} share
 * @returns {T}
 */
function blend(from, to, share) {
  if (typeof from === 'number') return /** @type {T} */ (from + (Number(to ?? from) - from) * share);
  const other = /** @type {Record<string, unknown>} */ (to ?? from);
  const parts = Object.entries(/** @type {object} */ (from)).map(([key, part]) => [
    key,
    blend(part, other[key], share),
  ]);
  return Array.isArray(from) ? /** @type {T} */ (parts.map(([, part]) => part)) : Object.fromEntries(parts);
}

/**
 * Bodies move smoothly between the frames of patch_lists.json, and effects frame by frame.
 * @param {Poses[]} frames
 * @param {number} phase of the loop, from 0 to 1
 * @returns {Poses}
 */
export function posesAt(frames, phase) {
  if (frames.length === 0) return { effects: [], capsules: [], hulls: [] };
  const index = Math.floor(phase * frames.length);
  const [now, next] = [frames[index], frames[index + 1] ?? frames[index]];
  /** @type {<T>(from: T[], to: T[]) => T[]} */
  const between = (from, to) => (from.length === to.length ? blend(from, to, phase * frames.length - index) : from);
  return {
    effects: now.effects,
    capsules: between(now.capsules, next.capsules),
    hulls: between(now.hulls, next.hulls),
  };
}

export class Interactions {
  #effects = new THREE.InstancedInterleavedBuffer(new Float32Array(6 * mostEffects), 6);
  #quads = new THREE.InstancedBufferGeometry();
  buffer = new THREE.WebGLRenderTarget(bufferSide, bufferSide, {
    format: THREE.RGBFormat,
    type: THREE.UnsignedInt101111Type,
    depthBuffer: false,
  });
  /** @type {Map<string, THREE.Mesh>} */
  #props = new Map();

  /**
   * @param {import('./stage.js').Stage} stage
   * @param {number} cell of the bake, m
   * @param {Record<string, string>} defines of the water's shaders
   */
  static async create(stage, cell, defines) {
    const adding = { blending: THREE.CustomBlending, blendSrc: THREE.OneFactor, blendDst: THREE.OneFactor };
    return new Interactions(
      stage,
      cell,
      await stage.material('effects', adding),
      await stage.material('boat', { defines }),
    );
  }

  /**
   * @param {import('./stage.js').Stage} stage
   * @param {number} cell
   * @param {THREE.Material} effectMaterial
   * @param {THREE.Material} propMaterial
   */
  constructor(stage, cell, effectMaterial, propMaterial) {
    this.stage = stage;
    this.cell = cell;
    this.propMaterial = propMaterial;
    const square = new THREE.PlaneGeometry(2, 2);
    this.#quads.setIndex(square.index).setAttribute('position', square.attributes.position);
    this.#quads.setAttribute('centre', new THREE.InterleavedBufferAttribute(this.#effects, 2, 0));
    this.#quads.setAttribute('shape', new THREE.InterleavedBufferAttribute(this.#effects, 4, 2));
    this.effectMesh = new THREE.Mesh(this.#quads, effectMaterial);
    this.effectMesh.frustumCulled = false;
    stage.set({ offsets: this.buffer.texture });
  }

  /**
   * Hands the poses to the water's shaders.
   * @param {Poses} poses
   */
  disturb({ effects, capsules, hulls }) {
    this.#drawEffects(effects.slice(0, mostEffects));
    /** @type {<T>(list: T[], blank: T) => T[]} */
    const filled = (list, blank) => Array.from({ length: mostBodies }, (_, index) => list[index] ?? blank);
    const nowhere = [0, 0, 0];
    const blankHull = { keel: nowhere, heading: 0, pitch: 0, roll: 0, length: 1, beam: 1, bow: 0, rise: 0, margin: 0 };
    this.stage.set({
      capsule_count: Math.min(capsules.length, mostBodies),
      hull_count: Math.min(hulls.length, mostBodies),
      capsules: filled(capsules, { from: nowhere, to: nowhere, radius: 1, velocity: [0, 0] }).map((capsule) => ({
        ...capsule,
        from: this.#local(capsule.from),
        to: this.#local(capsule.to),
      })),
      hulls: filled(hulls, blankHull).map((hull) => ({
        ...hull,
        keel: this.#local(hull.keel),
        forward: [Math.cos(degToRad(hull.heading)), Math.sin(degToRad(hull.heading))],
        slope: [Math.tan(degToRad(hull.pitch)), Math.tan(degToRad(hull.roll))],
        overall_length: hull.length,
      })),
    });
  }

  /**
   * Puts a model where each body is.
   * @param {Pick<Poses, 'capsules' | 'hulls'>} poses
   */
  show({ capsules, hulls }) {
    for (const prop of this.#props.values()) prop.visible = false;
    hulls.forEach((hull, index) => {
      const prop = this.#prop(`hull ${index} ${hull.length} ${hull.beam}`, () => makeBoat(hull));
      const shear = new THREE.Matrix4().makeShear(
        0,
        Math.tan(degToRad(hull.pitch)),
        0,
        Math.tan(degToRad(hull.roll)),
        0,
        0,
      );
      prop.matrix.makeRotationZ(degToRad(hull.heading)).multiply(shear).setPosition(this.#local(hull.keel));
    });
    capsules.forEach(({ from, to, radius }, index) => {
      const axis = this.#local(to).sub(this.#local(from));
      const prop = this.#prop(
        `capsule ${index} ${radius}`,
        () => new THREE.CapsuleGeometry(radius, axis.length(), 8, 20),
      );
      const turn = new THREE.Quaternion().setFromUnitVectors(new THREE.Vector3(0, 1, 0), axis.clone().normalize());
      prop.matrix.makeRotationFromQuaternion(turn).setPosition(this.#local(from).addScaledVector(axis, 0.5));
    });
  }

  /** @param {number[]} world */
  #local([east, north, up = 0]) {
    return new THREE.Vector3(east, north, up).sub(this.stage.origin);
  }

  /**
   * @param {string} key
   * @param {() => THREE.BufferGeometry} make
   */
  #prop(key, make) {
    const prop = this.#props.get(key) ?? new THREE.Mesh(make(), this.propMaterial);
    if (!prop.parent) this.stage.scene.add(prop);
    this.#props.set(key, prop);
    return Object.assign(prop, { visible: true, matrixAutoUpdate: false, matrixWorldNeedsUpdate: true });
  }

  /** @param {Effect[]} effects */
  #drawEffects(effects) {
    const { stage, cell } = this;
    let tallest = 1e-3;
    effects.forEach(({ centre, radius, amplitude, ring, sharpness }, index) => {
      const { x, y } = this.#local(centre);
      this.#effects.set([x, y, radius, amplitude, ring, sharpness], 6 * index);
      tallest = Math.max(tallest, Math.abs(amplitude));
    });
    this.#effects.needsUpdate = true;
    this.#quads.instanceCount = effects.length;
    // The buffer follows the view by whole texels.
    const { x, y } = stage.controls.target;
    const origin = [x, y].map((at) => (Math.round(at / cell) - bufferSide / 2) * cell);
    stage.set({
      area: { origin, texel: cell, size: [bufferSide, bufferSide], range: 2 ** Math.ceil(Math.log2(3 * tallest)) },
    });
    // White is RIFFLE_OFFSET_BIAS.
    stage.renderer.setClearColor(0xffffff);
    stage.drawInto(this.effectMesh, this.buffer);
  }
}
