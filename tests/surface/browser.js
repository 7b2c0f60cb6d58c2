// Opens a bake in the viewer as a user would: its server, then headless Chromium.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

const server = fileURLToPath(new URL('../../examples/web/serve.js', import.meta.url));

export function launch() {
  return chromium.launch({
    executablePath: execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim(),
    args: [
      ...[
        '--disable-quic',
        '--no-first-run',
        '--disable-background-networking',
        '--disable-component-update',
        '--disable-sync',
      ],
      ...['--use-angle=swiftshader', '--enable-unsafe-swiftshader'],
    ],
  });
}

/** Calls `use(address)` while the bake is served. */
export async function serving(bake, use) {
  const child = spawn(process.execPath, [server, bake, '--port', '0', '--riffle', 'riffle'], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  try {
    const [address] = await once(createInterface(child.stdout), 'line');
    return await use(address);
  } finally {
    child.kill();
  }
}

/** Calls `use(page)` once the first frame is drawn, and returns the console's errors and warnings. */
export function viewing(browser, bake, query, viewport, use) {
  return serving(bake, async (address) => {
    const page = await browser.newPage({ viewport });
    page.setDefaultTimeout(300_000);
    const complaints = [];
    page.on('pageerror', (error) => complaints.push(error.message));
    page.on('console', (message) => {
      // Reading pixels back is a hint about speed, and no fault.
      if (['error', 'warning'].includes(message.type()) && !message.text().includes('GPU stall'))
        complaints.push(message.text());
    });
    await page.goto(`${address}?${query}`);
    await page.evaluate(() =>
      globalThis.viewer.then(
        () => {},
        () => {},
      ),
    );
    await use(page);
    await page.close();
    return complaints;
  });
}
