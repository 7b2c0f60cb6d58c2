// Opens the bake in the view for its kind. The address may hold `eye=X,Y,Z` and `at=X,Y,Z` in world metres, `time=T`
// to start paused there, and any switch of the panel, as `levels=1`.
import { loadJson } from './bake.js';
import { viewImage, viewRain } from './rain.js';
import { Stage } from './stage.js';
import { viewWater } from './water.js';

/** @import { Manifest } from './bake.js' */

const panel = /** @type {HTMLFormElement} */ (document.querySelector('form'));
const status = /** @type {HTMLOutputElement} */ (panel.querySelector('output'));
const query = new URLSearchParams(location.search);

/**
 * @param {string} label
 * @param {{checked: boolean}} state
 */
function addSwitch(label, state) {
  const given = query.get(label.toLowerCase());
  if (given !== null) state.checked = given !== '0';
  const input = Object.assign(document.createElement('input'), { type: 'checkbox', checked: state.checked });
  input.addEventListener('input', () => (state.checked = input.checked));
  const element = document.createElement('label');
  element.append(input, label);
  status.before(element);
}

async function start() {
  const manifest = /** @type {Manifest} */ (await loadJson('manifest.json'));
  if (!manifest.outputs) throw new Error('This bake was stopped before its end. Bake again to repair it.');
  const stage = new Stage(/** @type {HTMLCanvasElement} */ (document.querySelector('canvas')));
  const loopSeconds = manifest.recipe.loop.seconds ?? 1;
  stage.set({ loop_seconds: loopSeconds, layers: 1 });
  const view =
    (await viewWater(stage, manifest)) ?? (await viewRain(stage, manifest)) ?? (await viewImage(stage, manifest));
  for (const [key, point] of Object.entries({ eye: stage.camera.position, at: stage.controls.target })) {
    const given = query.get(key)?.split(',').map(Number);
    if (given?.length === 3 && given.every(Number.isFinite)) point.fromArray(given).sub(stage.origin);
  }
  const playing = { checked: !query.has('time') };
  for (const [label, state] of Object.entries({ Play: playing, ...view.switches })) addSwitch(label, state);

  let time = Number(query.get('time')) || 0;
  /** @param {number} seconds since the last frame */
  const draw = (seconds) => {
    time += seconds;
    // Shaders lose precision as time grows.
    stage.set({ time: time % loopSeconds });
    stage.frame();
    status.textContent = view.update(time, seconds);
    stage.renderer.render(stage.scene, stage.camera);
  };
  draw(0);

  let isStale = false;
  const markStale = () => (isStale = true);
  stage.controls.addEventListener('change', markStale);
  panel.addEventListener('input', markStale);
  addEventListener('resize', markStale);
  let last = performance.now();
  stage.renderer.setAnimationLoop((now) => {
    if (playing.checked || isStale) draw(playing.checked ? Math.min(Math.max(now - last, 0) / 1000, 0.1) : 0);
    isStale = false;
    last = now;
  });
  return { stage, view, draw };
}

// For the console, and for tests.
Object.assign(globalThis, {
  viewer: start().catch((/** @type {Error} */ error) => {
    status.textContent = error.message;
    status.className = 'failed';
    throw error;
  }),
});
