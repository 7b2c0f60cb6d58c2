// Drives examples/web over the bakes in the current folder, which web_test.cpp makes.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { get } from 'node:http';
import { after, test } from 'node:test';
import { launch, serving, viewing } from './browser.js';

const side = 192;
const browser = await launch();
after(() => browser.close());

const riffle = (...words) => JSON.parse(execFileSync('riffle', [...words, '--json'], { encoding: 'utf8' }));

async function view(bake, query, use) {
  assert.deepEqual(await viewing(browser, bake, query, { width: side, height: side }, use), []);
}

/** Moves time on, and returns the picture's brightness with row 0 at the top. */
function picture(page, seconds = 0) {
  return page.evaluate(async (step) => {
    const { stage, draw } = await globalThis.viewer;
    draw(step);
    const { width, height } = stage.renderer.domElement;
    const context = new globalThis.OffscreenCanvas(width, height).getContext('2d');
    context.drawImage(stage.renderer.domElement, 0, 0);
    const { data } = context.getImageData(0, 0, width, height);
    return Array.from({ length: width * height }, (_, at) => (data[4 * at] + data[4 * at + 1] + data[4 * at + 2]) / 3);
  }, seconds);
}

const changedShare = (a, b) => a.filter((value, at) => Math.abs(value - b[at]) > 2).length / a.length;
const toggle = (page, label) => page.getByLabel(label, { exact: true }).dispatchEvent('click');

/** The shift in pixels, right and up, that best carries the change from a to b onto that from b to c. */
function motionOf(a, b, c) {
  let best = { score: -Infinity };
  for (let up = -12; up <= 12; ++up) {
    for (let right = -12; right <= 12; ++right) {
      let score = 0;
      for (let y = 48; y < side - 48; ++y) {
        for (let at = y * side + 48; at < (y + 1) * side - 48; ++at) {
          const moved = at + right - up * side;
          score += (b[at] - a[at]) * (c[moved] - b[moved]);
        }
      }
      if (score > best.score) best = { score, right, up };
    }
  }
  return best;
}

test('a river is drawn, moves downstream, and agrees with riffle patches and riffle probe', () =>
  view('river', 'time=1&eye=1024,2023.99,19&at=1024,2024,9&boat=0&trees=0', async (page) => {
    const frames = [await picture(page), await picture(page, 0.2), await picture(page, 0.2)];
    const { height, velocity } = riffle('probe', 'river', '--at', '1024,2024', '--time', '1.4');
    const pixels = (0.2 * side) / (2 * (19 - height) * Math.tan(Math.PI / 8));
    const { right, up } = motionOf(...frames);
    assert.ok(velocity[0] * pixels > 3 && velocity[1] * pixels > 3, 'the river runs north-east');
    assert.ok(Math.hypot(right - velocity[0] * pixels, up - velocity[1] * pixels) < 2.5, `it moved ${right}, ${up}`);

    for (const label of ['Levels', 'Wireframe']) {
      await toggle(page, label);
      assert.ok(changedShare(frames[2], await picture(page)) > 0.3, `${label} marks the water`);
      await toggle(page, label);
    }

    const [probed, selected] = await page.evaluate(async () => {
      const { stage, view: own, draw } = await globalThis.viewer;
      const heightThere = stage.origin.z + own.floater.probe([own.floater.start.clone().set(24, 24)])[0].height;
      stage.camera.position.set(1006, 2003, 13).sub(stage.origin);
      own.patches.selector.slack = 0;
      draw(0);
      const quadrants = [];
      own.patches.selector.select(stage.camera, (...quadrant) => quadrants.push(quadrant.join()));
      return [heightThere, quadrants];
    });
    assert.ok(Math.abs(probed - height) < 2e-3, `the shaders probe ${probed}, and riffle ${height}`);
    const { patches } = riffle(
      'patches',
      'river',
      '--eye',
      '1006,2003,13',
      '--look-at',
      '1024,2024,9',
      '--fov',
      '45',
      '--aspect',
      '1',
    );
    const listed = patches.flatMap(({ level, x, y, quadrants }) =>
      [0, 1, 2, 3].filter((quadrant) => (quadrants >> quadrant) & 1).map((quadrant) => [level, x, y, quadrant].join()),
    );
    assert.ok(new Set(patches.map(({ level }) => level)).size > 1);
    assert.deepEqual(selected.sort(), listed.sort());

    const lowest = await page.evaluate(async () => {
      const { stage, view: own } = await globalThis.viewer;
      const trough = { centre: [1024.125, 2024.125], radius: 2, amplitude: -0.15, ring: 0, sharpness: 0 };
      own.interactions.disturb({ effects: [trough, trough], capsules: [], hulls: [] });
      const gl = stage.renderer.getContext();
      const texel = new Float32Array(4);
      stage.renderer.setRenderTarget(own.interactions.buffer);
      gl.readPixels(256, 256, 1, 1, gl.RGBA, gl.FLOAT, texel);
      stage.renderer.setRenderTarget(null);
      return (texel[0] - 1) * stage.uniforms.area.value.range;
    });
    assert.ok(Math.abs(lowest + 0.3) < 0.01, `two troughs blend to ${lowest} in the offset buffer`);

    await toggle(page, 'Boat');
    const drift = await page.evaluate(async () => {
      const { view: own } = await globalThis.viewer;
      for (let step = 0; step < 20; ++step) own.update(0, 0.1);
      return own.floater.place.clone().sub(own.floater.start).toArray();
    });
    assert.ok(drift[0] > 1 && drift[1] > 1, `the boat drifted ${drift}`);
  }));

for (const bake of ['frames', 'sea', 'ripples', 'puddles', 'glass', 'splashes']) {
  test(`${bake} plays`, () =>
    view(bake, 'time=0.02&boat=0&trees=0', async (page) => {
      assert.ok(changedShare(await picture(page), await picture(page, 1.3)) > 0.01);
    }));
}

test('a damaged bake is reported as text', async () => {
  await viewing(browser, 'damaged', '', { width: side, height: side }, async (page) => {
    assert.match(await page.locator('output').textContent(), /<b>spots\.png is missing/);
  });
});

test('the server gives out only its own files, and only under its own name', () =>
  serving('river', async (address) => {
    const status = (path, headers) =>
      new Promise((resolve) => get(address, { path, headers }, (response) => resolve(response.resume().statusCode)));
    assert.equal(await status('/bake/manifest.json'), 200);
    assert.equal(await status('/bake/../recipe.json'), 404);
    assert.equal(await status('/bake/%2e%2e%2frecipe.json'), 404);
    assert.equal(await status('/bake/manifest.json', { host: 'elsewhere.test' }), 403);
  }));
