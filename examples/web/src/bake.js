// The bake's manifest and images. Values are east, north and up in SI units, and row 0 is north.
import * as THREE from 'three';

/**
 * @typedef {object} Output
 * @property {string[]} files
 * @property {string[]} [channels]
 * @property {number} width
 * @property {number} height
 * @property {number} [layers]
 * @property {boolean} [tiles]
 * @property {{seconds: number, frames: number}} [timing]
 *
 * @typedef {{size: number, wavelength: number, scroll: number, period: number, band_limit: number}} Octave
 *
 * @typedef {object} Manifest
 * @property {string} kind
 * @property {{origin: [number, number], cell_size: number, width: number, height: number}} grid
 * @property {Record<string, Output>} outputs
 * @property {{loop: {seconds?: number}, strength?: number, interactions?: Record<string, unknown[]>,
 *             preview?: {look_at?: [number, number], direction?: number, distance?: number}}} recipe
 * @property {Octave[]} [octaves]
 * @property {{intensity: number, cycles: number[]}} [ripples]
 * @property {{deepest: number, film: number}} [puddles]
 * @property {{flood: number[], evaporated: number[]}} [timeline]
 *
 * @typedef {object} Image
 * @property {Float32Array} values by frame, layer, row, column and channel
 * @property {number} frames
 * @property {number} layers
 * @property {number} height
 * @property {number} width
 * @property {number} channels
 * @property {boolean} tiles
 */

const mostBytes = 4e8; // of one image; a longer animation loses frames
const mostLayers = 2048; // of a texture array

/** @param {string} address */
export async function fetchOk(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address}: ${(await response.text()) || response.statusText}`);
  return response;
}

/**
 * @param {string} file
 * @returns {Promise<unknown>}
 */
export async function loadJson(file) {
  return (await fetchOk(`/bake/${file}`)).json();
}

/**
 * @param {Manifest} manifest
 * @param {string} name
 * @returns {Promise<Image | undefined>} nothing if the bake lacks it
 */
export async function loadImage(manifest, name) {
  const output = manifest.outputs[name];
  if (!output?.channels) return undefined;
  const cells = (output.timing?.frames ?? 1) * (output.layers ?? 1);
  const bytes = 4 * cells * output.width * output.height * output.channels.length;
  const every = Math.ceil(Math.max(bytes / mostBytes, cells / mostLayers));
  const file = await (await fetchOk(`/decoded/${name}/every/${every}`)).arrayBuffer();
  const start = 10 + new DataView(file).getUint16(8, true);
  const shape = /\((.*)\)/.exec(new TextDecoder().decode(file.slice(10, start)))?.[1] ?? '';
  const [frames, layers, height, width, channels] = shape.split(',').map(Number);
  const values = new Float32Array(file, start);
  return { values, frames, layers, height, width, channels, tiles: output.tiles ?? false };
}

/**
 * One texel that stands in for an absent output.
 * @param {number[]} values
 * @returns {Image}
 */
export function constant(...values) {
  const one = { frames: 1, layers: 1, height: 1, width: 1, tiles: true };
  return { ...one, values: Float32Array.from(values), channels: values.length };
}

/**
 * The nearest texel of the first frame.
 * @param {Image} image
 * @param {number} u from the west edge, 0 to 1
 * @param {number} v from the south edge
 */
export function valueAt(image, u, v, channel = 0) {
  const column = THREE.MathUtils.clamp(Math.floor(u * image.width), 0, image.width - 1);
  const row = THREE.MathUtils.clamp(Math.floor((1 - v) * image.height), 0, image.height - 1);
  return image.values[(row * image.width + column) * image.channels + channel];
}

/**
 * How the displaced surface rises per metre east and north.
 * @param {Image} displacement
 * @param {(layer: number) => number} widthOf in metres
 * @returns {Image}
 */
export function slopesOf(displacement, widthOf) {
  const { values, width, height, layers, tiles } = displacement;
  const slopes = new Float32Array((values.length / 3) * 2);
  /** @type {(index: number, count: number) => number} */
  const within = (index, count) => (tiles ? (index + count) % count : Math.min(Math.max(index, 0), count - 1));
  for (let cell = 0, at = 0; cell < displacement.frames * layers; ++cell) {
    const span = (2 * widthOf(cell % layers)) / width;
    /** @type {(x: number, y: number) => number} */
    const texel = (x, y) => 3 * ((cell * height + within(y, height)) * width + within(x, width));
    for (let y = 0; y < height; ++y) {
      for (let x = 0; x < width; ++x) {
        const east = texel(x + 1, y),
          west = texel(x - 1, y),
          north = texel(x, y - 1),
          south = texel(x, y + 1);
        // Crests that are squeezed sideways are steeper.
        slopes[at++] = (values[east + 2] - values[west + 2]) / Math.max(span + values[east] - values[west], 0.3 * span);
        slopes[at++] =
          (values[north + 2] - values[south + 2]) / Math.max(span + values[north + 1] - values[south + 1], 0.3 * span);
      }
    }
  }
  return { ...displacement, values: slopes, channels: 2 };
}

/**
 * @param {Image} image
 * @param {{exact?: boolean, mips?: boolean}} [options] `exact` keeps full floats; three channels can have no mips
 */
export function textureOf(image, { exact = false, mips = false } = {}) {
  const texture = new THREE.DataArrayTexture(image.values, image.width, image.height, image.frames * image.layers);
  texture.type = THREE.FloatType;
  texture.format = [THREE.RedFormat, THREE.RGFormat, THREE.RGBFormat, THREE.RGBAFormat][image.channels - 1];
  texture.internalFormat = /** @type {THREE.PixelFormatGPU} */ (
    'RGBA'.slice(0, image.channels) + (exact ? '32F' : '16F')
  );
  texture.wrapS = texture.wrapT = image.tiles ? THREE.RepeatWrapping : THREE.ClampToEdgeWrapping;
  texture.magFilter = THREE.LinearFilter;
  texture.minFilter = mips ? THREE.LinearMipmapLinearFilter : THREE.LinearFilter;
  texture.generateMipmaps = mips;
  texture.anisotropy = mips ? 4 : 1;
  texture.needsUpdate = true;
  return texture;
}
