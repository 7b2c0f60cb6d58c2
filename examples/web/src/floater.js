// A boat that rides the drawn surface and drifts with the current. The GPU probes the water under it.
import * as THREE from 'three';

/** @typedef {{height: number, depth: number, flow: THREE.Vector2}} Reading */

// Ahead and to port, in lengths, as in probe.glsl: the middle, the bow, the stern and the two sides.
const feelers = [
  [0, 0],
  [0.4, 0],
  [-0.4, 0],
  [0, 0.2],
  [0, -0.2],
];
const ringSeconds = 2.4;
const ringInterval = 0.4;

export class Floater {
  #target = new THREE.WebGLRenderTarget(feelers.length, 1, { type: THREE.FloatType, depthBuffer: false });
  #velocity = new THREE.Vector2();
  #spin = 0;
  #stranded = 0;
  /** @type {{place: THREE.Vector2, flow: THREE.Vector2, age: number}[]} */
  #rings = [];

  /**
   * @param {import('./stage.js').Stage} stage
   * @param {THREE.Mesh} probes a square with the shader probe.glsl
   * @param {THREE.Vector2} start relative to the stage's origin
   * @param {number} length
   */
  constructor(stage, probes, start, length) {
    this.stage = stage;
    this.probes = probes;
    this.start = start;
    this.length = length;
    this.place = start.clone();
    this.heading = 0.5;
  }

  /**
   * The undisturbed water at up to five points.
   * @param {THREE.Vector2[]} points
   * @returns {Reading[]}
   */
  probe(points) {
    this.stage.set({ feelers: feelers.map((_, index) => points[index] ?? points[0]) });
    this.stage.drawInto(this.probes, this.#target);
    const texels = new Float32Array(4 * feelers.length);
    this.stage.renderer.readRenderTargetPixels(this.#target, 0, 0, feelers.length, 1, texels);
    return points.map((_, index) => ({
      height: texels[4 * index],
      depth: texels[4 * index + 1],
      flow: new THREE.Vector2().fromArray(texels, 4 * index + 2),
    }));
  }

  /**
   * @param {number} seconds
   * @param {number} margin see RiffleHull
   * @returns {import('./interactions.js').Poses}
   */
  update(seconds, margin) {
    const { length, place, heading } = this;
    const arms = feelers.map(([x, y]) =>
      new THREE.Vector2(x, y).rotateAround(new THREE.Vector2(), heading).multiplyScalar(length),
    );
    const water = this.probe(arms.map((arm) => arm.clone().add(place)));
    const [middle, bow, stern, port, starboard] = water.map(({ height }) => height);
    const { origin } = this.stage;
    const level = (2 * middle + bow + stern + port + starboard) / 6;
    const hull = {
      keel: [origin.x + place.x, origin.y + place.y, origin.z + level - 0.05 * length],
      heading: THREE.MathUtils.radToDeg(heading),
      pitch: THREE.MathUtils.radToDeg(Math.atan2(bow - stern, 0.8 * length)),
      roll: THREE.MathUtils.radToDeg(Math.atan2(port - starboard, 0.6 * length)),
      ...{ length, beam: 0.38 * length, bow: 0.5 * length, rise: 0.1 * length, margin },
    };
    this.#drift(seconds, arms, water);

    this.#rings = this.#rings.filter((ring) => (ring.age += seconds) < ringSeconds);
    if ((this.#rings.at(-1)?.age ?? Infinity) > ringInterval)
      this.#rings.push({ place: place.clone(), flow: water[0].flow, age: 0 });
    const effects = this.#rings.map(({ place: from, flow, age }) => ({
      centre: [origin.x + from.x + flow.x * age, origin.y + from.y + flow.y * age],
      radius: 0.1 * length,
      amplitude: 0.012 * length * Math.min(4 * age, 1) * (1 - age / ringSeconds) ** 2,
      ring: length * (0.3 + 0.35 * age),
      sharpness: 0.5,
    }));
    return { effects, capsules: [], hulls: [hull] };
  }

  /**
   * The current drags at each feeler, and the shallows push it back. A boat that stops, or leaves the map, starts over.
   * @param {number} seconds
   * @param {THREE.Vector2[]} arms
   * @param {Reading[]} water
   */
  #drift(seconds, arms, water) {
    const pull = new THREE.Vector2();
    let twist = 0;
    water.forEach(({ depth, flow }, index) => {
      const aground = Math.max(1 - depth / (0.08 * this.length), 0);
      pull.addScaledVector(flow, 1 / arms.length).addScaledVector(arms[index], -aground);
      twist += arms[index].cross(flow) / (0.4 * this.length ** 2);
    });
    const grip = 1 - Math.exp(-2 * seconds);
    this.#velocity.lerp(pull, grip);
    const astray = Math.sin(this.#velocity.angle() - this.heading) * (this.#velocity.length() / this.length);
    this.#spin += (twist + astray - this.#spin) * grip;
    this.place.addScaledVector(this.#velocity, seconds);
    this.heading += this.#spin * seconds;
    this.#stranded = this.#velocity.length() < 0.04 * this.length ? this.#stranded + seconds : 0;
    if (this.#stranded < 3 && water[0].depth > 0) return;
    this.place.copy(this.start);
    this.#stranded = 0;
  }
}
