// Draws bakes with the three.js material that they ship, in headless Chromium. Each argument is a query for
// render_three.html; the pictures are three0.png, three1.png and on. The page's requests are answered from the disk.
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

const browser = await chromium.launch({
  executablePath: '/usr/bin/chromium',
  args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'],
});
try {
  const page = await browser.newPage();
  const complaints = [];
  page.on(
    'console',
    (message) =>
      (message.type() === 'error' || message.text().includes('GL_INVALID')) && complaints.push(message.text()),
  );
  await page.route('**/*', (route) => {
    const path = decodeURIComponent(new URL(route.request().url()).pathname);
    const local = path.startsWith('/bakes/')
      ? path.slice('/bakes/'.length)
      : fileURLToPath(new URL(`../..${path}`, import.meta.url));
    return route.fulfill({ path: local });
  });
  await page.goto('http://localhost/tests/targets/render_three.html');
  for (const [index, query] of process.argv.slice(2).entries()) {
    const picture = await page.evaluate(
      (given) => globalThis.draw(given),
      Object.fromEntries(new URLSearchParams(query)),
    );
    writeFileSync(`three${index}.png`, Buffer.from(picture.split(',')[1], 'base64'));
  }
  if (complaints.length > 0) throw new Error(complaints.join('\n'));
} finally {
  await browser.close();
}
