// Serves the viewer and one bake on loopback.
// Usage: node examples/web/serve.js BAKE [--port N] [--riffle PROGRAM]
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

/** @import { IncomingMessage, ServerResponse } from 'node:http' */

/** @param {string} relative */
const beside = (relative) => fileURLToPath(new URL(relative, import.meta.url));

/** @type {Record<string, string>} */
const contentTypes = { '.html': 'text/html', '.js': 'text/javascript', '.json': 'application/json' };

/**
 * The only files that are served: a pattern for the address, and the folder of its first group.
 * @param {string} bake
 * @returns {[RegExp, string][]}
 */
function routes(bake) {
  const three = path.dirname(path.dirname(fileURLToPath(import.meta.resolve('three'))));
  return [
    [/^\/(index\.html|src\/\w+\.js|glsl\/\w+\.glsl)$/, beside('.')],
    [/^\/glsl\/(riffle_\w+\.h)$/, beside('../../lib/shaders')],
    [/^\/three\/(build\/three\.\w+\.js|examples\/jsm\/\w+\/\w+\.js)$/, three],
    [/^\/bake\/(manifest\.json|patches\.json|patch_lists\.json)$/, bake],
  ];
}

/**
 * Browsers cannot read most of a bake's formats without loss, so `riffle decode` does.
 * @param {string} program
 * @param {string[]} words
 * @param {ServerResponse} response
 */
async function decode(program, words, response) {
  const child = spawn(program, ['decode', ...words], { stdio: ['ignore', 'pipe', 'pipe'] });
  response.on('close', () => child.kill());
  child.stdout.pipe(response, { end: false });
  const ended = new Promise((resolve, reject) => child.on('close', resolve).on('error', reject));
  const [status, complaint] = await Promise.all([ended, text(child.stderr)]);
  if (status !== 0) throw new Error(complaint);
  response.end();
}

/**
 * @param {{bake: string, program: string}} options
 * @param {IncomingMessage} request
 * @param {ServerResponse} response
 */
async function answer({ bake, program }, request, response) {
  // Another site's name that resolves to this machine must not read the bake.
  if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/.test(request.headers.host ?? '')) return response.writeHead(403).end();
  response.setHeader('Cache-Control', 'no-store');
  const address = new URL(request.url ?? '/', 'http://localhost').pathname.replace(/^\/$/, '/index.html');
  const image = /^\/decoded\/(\w+)\/every\/(\d+)$/.exec(address);
  if (image) return decode(program, [bake, image[1], '--every', image[2]], response);
  for (const [pattern, folder] of routes(bake)) {
    const file = pattern.exec(address)?.[1];
    if (!file) continue;
    const bytes = await readFile(path.join(folder, file));
    const type = contentTypes[path.extname(file)] ?? 'text/plain';
    return response.writeHead(200, { 'Content-Type': `${type}; charset=utf-8` }).end(bytes);
  }
  return response.writeHead(404).end();
}

/**
 * @param {unknown} error
 * @param {number} status
 * @returns {never}
 */
function quit(error, status) {
  console.error(error instanceof Error ? error.message : error);
  process.exit(status);
}

function main() {
  const built = beside('../../build/riffle');
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      port: { type: 'string', default: '8173' },
      riffle: { type: 'string', default: existsSync(built) ? built : 'riffle' },
    },
  });
  if (positionals.length !== 1) throw new Error('usage: serve.js BAKE [--port N] [--riffle PROGRAM]');
  const options = { bake: path.resolve(positionals[0]), program: values.riffle };
  if (!existsSync(path.join(options.bake, 'manifest.json')))
    throw new Error(`${positionals[0]} is not a bake: it has no manifest.json`);

  const server = createServer((request, response) => {
    answer(options, request, response).catch((/** @type {Error} */ error) => {
      if (response.destroyed) return;
      console.error(error.message);
      if (response.headersSent) response.destroy();
      else response.writeHead(500, { 'Content-Type': 'text/plain; charset=utf-8' }).end(error.message);
    });
  });
  server.on('error', (error) => quit(`${error.message}; choose another with --port`, 3));
  server.listen(Number(values.port), '127.0.0.1', () => {
    const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
    console.log(`http://127.0.0.1:${port}/`);
  });
}

try {
  main();
} catch (error) {
  quit(error, 2);
}
