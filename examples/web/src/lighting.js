// The sun's shadows and the surroundings that water mirrors. Both are drawn around the orbit's centre, when it moves.
import * as THREE from 'three';

export class Lighting {
  #shadows = new THREE.WebGLRenderTarget(2048, 2048, { depthTexture: new THREE.DepthTexture(2048, 2048) });
  #surroundings = new THREE.WebGLCubeRenderTarget(128, { type: THREE.HalfFloatType });
  #casters = new THREE.MeshBasicMaterial({ colorWrite: false, side: THREE.DoubleSide });
  #centre = new THREE.Vector3(Infinity);
  #reach = 0;
  #showedTrees = true;

  /**
   * @param {import('./stage.js').Stage} stage
   * @param {THREE.Object3D} sky
   * @param {THREE.Object3D} ground
   * @param {THREE.Object3D} trees
   * @param {(east: number, north: number) => number} levelAt of the water or the ground
   */
  constructor(stage, sky, ground, trees, levelAt) {
    this.stage = stage;
    this.parts = { sky, ground, trees };
    this.levelAt = levelAt;
    /** @type {THREE.DepthTexture} */ (this.#shadows.depthTexture).compareFunction = THREE.LessEqualCompare;
    Object.assign(/** @type {THREE.DepthTexture} */ (this.#shadows.depthTexture), {
      minFilter: THREE.LinearFilter,
      magFilter: THREE.LinearFilter,
    });
  }

  update() {
    const { stage, parts } = this;
    const centre = stage.controls.target;
    const reach = 3 * stage.controls.getDistance();
    const isNear = this.#centre.distanceTo(centre) < reach / 8 && Math.abs(Math.log2(reach / this.#reach)) < 0.6;
    if (isNear && this.#showedTrees === parts.trees.visible) return;
    this.#centre.copy(centre);
    this.#reach = reach;
    this.#showedTrees = parts.trees.visible;

    const scene = new THREE.Scene().add(parts.ground, parts.trees);
    const sun = new THREE.OrthographicCamera(-reach, reach, reach, -reach, -3 * reach, 3 * reach);
    sun.up.set(0, 0, 1);
    sun.position.copy(centre).add(stage.uniforms.sun.value);
    sun.lookAt(centre);
    scene.overrideMaterial = this.#casters;
    stage.drawInto(scene, this.#shadows, sun);
    stage.set({
      shadows: this.#shadows.depthTexture,
      to_sun: sun.projectionMatrix.clone().multiply(sun.matrixWorldInverse),
    });

    const mirror = new THREE.CubeCamera(reach / 50, reach * 100, this.#surroundings);
    mirror.position.set(centre.x, centre.y, this.levelAt(centre.x, centre.y) + reach / 60);
    scene.overrideMaterial = null;
    stage.set({ is_mirrored: true });
    mirror.update(stage.renderer, scene.add(parts.sky));
    stage.set({ is_mirrored: false, surroundings: this.#surroundings.texture });
    stage.scene.add(parts.ground, parts.trees, parts.sky);
  }
}
