// Loads the Riffle bake that this file lies in as three.js meshes.
//
//   import { loadWater } from './bake/water.js';
//   const water = await loadWater(renderer);
//   scene.add(water.object);
//   water.time.value = seconds;  // in each frame
import * as THREE from 'three';
import { EXRLoader } from 'three/addons/loaders/EXRLoader.js';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';

/**
 * @typedef {object} Part One mesh of the manifest's `material`.
 * @property {string} mesh
 * @property {number[]} region
 * @property {Record<string, string>} files
 */

/** @param {string} name */
const beside = (name) => new URL(name, import.meta.url).href;

/** @param {string} name */
async function get(name) {
  const response = await fetch(beside(name));
  if (!response.ok) throw new Error(`${beside(name)}: ${response.status} ${response.statusText}`);
  return response;
}

/**
 * As linear data, with v = 0 at the top of the picture.
 * @param {string} file
 * @param {THREE.WebGLRenderer} renderer
 * @param {KTX2Loader} containers
 */
async function loadMap(file, renderer, containers) {
  const isContainer = file.endsWith('.ktx2');
  const isExr = file.endsWith('.exr');
  const loader = isContainer ? containers : isExr ? new EXRLoader() : new THREE.TextureLoader();
  const texture = await loader.loadAsync(beside(file));
  // The EXR loader has turned its rows over already.
  texture.flipY = isExr;
  texture.generateMipmaps = !isContainer;
  texture.colorSpace = THREE.NoColorSpace;
  texture.magFilter = THREE.LinearFilter;
  texture.minFilter = isContainer && texture.mipmaps.length < 2 ? THREE.LinearFilter : THREE.LinearMipmapLinearFilter;
  texture.unpackAlignment = 1;
  texture.needsUpdate = true;
  renderer.initTexture(texture);
  return texture;
}

/**
 * three.js's own physical material, so that the scene's lights, environment and fog apply.
 * @param {string} library
 * @param {Record<string, THREE.IUniform>} uniforms
 * @param {boolean} cheap
 */
function makeMaterial(library, uniforms, cheap) {
  const maps = Object.keys(uniforms).filter((name) => name.endsWith('_map'));
  const head = `
    ${cheap ? '#define RIFFLE_CHEAP' : ''}
    #define RIFFLE_GLSL
    #define RIFFLE_SAMPLE(map, uv, mip) textureLod(map, uv, mip)
    #undef saturate
    uniform sampler2D ${maps.join(', ')};
    uniform vec4 riffle_region;
    uniform vec3 water_shallow, water_deep;
    uniform float water_clarity, water_time;
    varying vec2 water_rest;
    varying vec3 water_base;
    varying mat3 water_to_view;
    ${library}
    void main() {
      float water_seconds = mod(water_time, RIFFLE_LOOP_SECONDS);`;
  const vertex = `
    water_rest = riffle_from_engine(position).xy;
    water_base = riffle_from_engine(normal);
    water_to_view = normalMatrix;
    vec3 transformed = position + riffle_to_engine(riffle_shift(water_rest, water_seconds));`;
  const surface = `
    float water_pixel = sqrt(length(dFdx(water_rest)) * length(dFdy(water_rest)));
    RiffleSurface water = riffle_surface_at(water_rest, water_base, water_seconds, water_pixel);
    if (water.cover < 0.01) discard;
    RiffleLook look = riffle_look(water, water_shallow, water_deep, water_clarity);
    normal = normalize(water_to_view * riffle_to_engine(water.normal));
    roughnessFactor = look.roughness;
    float water_fresnel = riffle_fresnel(dot(normal, normalize(vViewPosition)));
    diffuseColor = vec4(look.albedo, water.cover);`;
  const refraction = `
    vec3 water_aside = riffle_to_engine(vec3(riffle_refraction(water.normal, min(water.depth, 2.0)), 0.0));
    vec4 water_seen = projectionMatrix * vec4(water_to_view * water_aside - vViewPosition, 1.0);
    vec3 water_below = textureLod(transmissionSamplerMap, water_seen.xy / water_seen.w * 0.5 + 0.5, 0.0).rgb;
    totalDiffuse += water_below * look.through * (1.0 - water_fresnel);
    material.transmissionAlpha = 1.0;`;
  // Blending multiplies by the opacity, which the light has had already.
  const blending = `
    float water_opacity = mix(look.opacity, 1.0, water_fresnel);
    totalDiffuse /= water_opacity;
    totalSpecular /= water_opacity;
    diffuseColor.a *= water_opacity;`;

  const material = new THREE.MeshPhysicalMaterial({ ior: 1.333, transmission: cheap ? 0 : 1, transparent: true });
  material.customProgramCacheKey = () => head;
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, uniforms);
    shader.vertexShader = shader.vertexShader.replace('void main() {', head).replace('#include <begin_vertex>', vertex);
    shader.fragmentShader = shader.fragmentShader
      .replace('void main() {', head)
      .replace('#include <normal_fragment_maps>', surface)
      .replace('#include <transmission_fragment>', cheap ? blending : refraction);
  };
  return material;
}

/**
 * @param {THREE.WebGLRenderer} renderer
 * @param { { cheap?: boolean } } [options] `cheap` flows normals only, and blends in place of refracting.
 * @returns the meshes, in place, and the uniforms that all of them share.
 */
export async function loadWater(renderer, { cheap = false } = {}) {
  /** @type { { position: number[], parts: Part[] } } */
  const { position, parts } = (await (await get('manifest.json')).json()).material;
  const library = await (await get('water.glsl')).text();
  const time = { value: 0 };
  const shallow = { value: new THREE.Color(0xb3e6d9) };
  const deep = { value: new THREE.Color(0x144047) };
  const clarity = { value: 1.5 };

  const containers = new KTX2Loader().detectSupport(renderer);
  /** @type {Map<string, Promise<THREE.Texture>>} */
  const textures = new Map();
  const meshes = parts.map(async (part) => {
    /** @type {Record<string, THREE.IUniform>} */
    const uniforms = { water_time: time, water_shallow: shallow, water_deep: deep, water_clarity: clarity };
    uniforms.riffle_region = { value: new THREE.Vector4().fromArray(part.region) };
    for (const [map, file] of Object.entries(part.files)) {
      if (!textures.has(file)) textures.set(file, loadMap(file, renderer, containers));
      uniforms[`riffle_${map}_map`] = { value: await textures.get(file) };
    }
    const [{ geometry }] = /** @type {THREE.Mesh[]} */ (
      new OBJLoader().parse(await (await get(part.mesh)).text()).children
    );
    return new THREE.Mesh(geometry, makeMaterial(library, uniforms, cheap));
  });
  const object = new THREE.Group().add(...(await Promise.all(meshes)));
  object.position.fromArray(position);
  containers.dispose();
  return { object, time, shallow, deep, clarity };
}
