// What every view draws with: the renderer, a camera with z up, the shaders and their shared uniforms.
import * as THREE from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { fetchOk } from './bake.js';

/**
 * @typedef {object} View
 * @property {(time: number, seconds: number) => string} update before each frame, `seconds` after the last; it returns
 *   a line for the panel
 * @property {Record<string, {checked: boolean}>} [switches] by label
 */

/** @type {Map<string, Promise<string>>} */
const sources = new Map();

/**
 * A shader's text, with its includes in place.
 * @param {string} file
 * @returns {Promise<string>}
 */
async function sourceOf(file) {
  if (!sources.has(file))
    sources.set(
      file,
      fetchOk(`/glsl/${file}`).then((response) => response.text()),
    );
  const parts = (await sources.get(file))?.split(/^#include "(.+)"$/m) ?? [];
  return (await Promise.all(parts.map((part, index) => (index % 2 === 1 ? sourceOf(part) : part)))).join('');
}

export class Stage {
  scene = new THREE.Scene();
  camera = new THREE.PerspectiveCamera(45);
  /** The world position that the scene's are relative to. */
  origin = new THREE.Vector3();
  /** @type {Record<string, THREE.IUniform>} */
  uniforms = {};

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    this.camera.up.set(0, 0, 1);
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.screenSpacePanning = false;
    this.controls.zoomToCursor = true;
    this.set({ time: 0, sun: new THREE.Vector3(0.4, 0.5, 0.6).normalize(), haze: 0, is_mirrored: false });
  }

  /** @param {Record<string, unknown>} values of uniforms, which all materials share */
  set(values) {
    for (const [name, value] of Object.entries(values)) (this.uniforms[name] ??= { value }).value = value;
  }

  /**
   * @param {string} name of a file in glsl/ that holds both stages
   * @param {THREE.ShaderMaterialParameters} [parameters]
   */
  async material(name, parameters = {}) {
    const source = await sourceOf(`${name}.glsl`);
    return new THREE.RawShaderMaterial({
      glslVersion: THREE.GLSL3,
      vertexShader: `#define VERTEX\n${source}`,
      fragmentShader: source,
      side: THREE.DoubleSide,
      uniforms: this.uniforms,
      ...parameters,
    });
  }

  /**
   * A square from −1 to 1, for shaders that place it themselves.
   * @param {string} name
   * @param {THREE.ShaderMaterialParameters} [parameters]
   */
  async square(name, parameters) {
    const mesh = new THREE.Mesh(new THREE.PlaneGeometry(2, 2), await this.material(name, parameters));
    mesh.frustumCulled = false;
    return mesh;
  }

  /**
   * @param {THREE.Object3D} object
   * @param {THREE.WebGLRenderTarget} target
   * @param {THREE.Camera} camera
   */
  drawInto(object, target, camera = this.camera) {
    this.renderer.setRenderTarget(target);
    this.renderer.render(object, camera);
    this.renderer.setRenderTarget(null);
  }

  /** Adds the sky, and the tile of noise that surfaces are textured with. */
  async addSky() {
    const patterns = new THREE.WebGLRenderTarget(512, 512, {
      wrapS: THREE.RepeatWrapping,
      wrapT: THREE.RepeatWrapping,
      minFilter: THREE.LinearMipmapLinearFilter,
      generateMipmaps: true,
      anisotropy: 4,
      depthBuffer: false,
    });
    this.drawInto(await this.square('patterns'), patterns);
    this.set({ patterns: patterns.texture });
    const sky = await this.square('sky', { depthWrite: false });
    sky.renderOrder = 9;
    this.scene.add(sky);
    return sky;
  }

  /**
   * @param {THREE.Vector3} target
   * @param {number} direction of the view, in degrees counter-clockwise from east
   * @param {number} tilt in degrees down
   * @param {number} distance
   */
  look(target, direction, tilt, distance) {
    const [turn, dip] = [direction, tilt].map(THREE.MathUtils.degToRad);
    const sight = new THREE.Vector3(Math.cos(turn) * Math.cos(dip), Math.sin(turn) * Math.cos(dip), -Math.sin(dip));
    this.controls.target.copy(target);
    this.camera.position.copy(target).addScaledVector(sight, -distance);
    this.set({ sun: new THREE.Vector3(Math.cos(turn + 1.25), Math.sin(turn + 1.25), 1.05).normalize() });
  }

  /** Fits the camera to the canvas and the orbit. */
  frame() {
    const { clientWidth, clientHeight } = this.renderer.domElement;
    const size = this.renderer.getSize(new THREE.Vector2());
    if (size.x !== clientWidth || size.y !== clientHeight)
      this.renderer.setDrawingBufferSize(clientWidth, clientHeight, Math.min(devicePixelRatio, 2));
    this.controls.update();
    const distance = this.controls.getDistance();
    Object.assign(this.camera, { aspect: clientWidth / clientHeight, near: distance / 40, far: distance * 1000 });
    this.camera.updateProjectionMatrix();
    this.camera.updateMatrixWorld();
  }
}
