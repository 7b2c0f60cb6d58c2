// Prints what the Khronos validator and three.js make of a GLB file, as JSON.
import { readFileSync } from 'node:fs';
import validator from 'gltf-validator';
import { Triangle, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

const bytes = new Uint8Array(readFileSync(process.argv[2]));
const { issues } = await validator.validateBytes(bytes);
const result = { faults: issues.messages.filter((message) => message.severity < 2) };

const mesh = (await new GLTFLoader().parseAsync(bytes.buffer, '')).scene.getObjectByProperty('isMesh', true);
if (mesh) {
  mesh.updateMatrixWorld();
  const { index, attributes } = mesh.geometry;
  const count = attributes.position.count;
  const place = (vertex) =>
    new Vector3().fromBufferAttribute(attributes.position, vertex).applyMatrix4(mesh.matrixWorld);
  const edges = new Set();
  result.triangles = index.count / 3;
  result.upward_area = 0;
  for (let first = 0; first < index.count; first += 3) {
    const corners = [...index.array.subarray(first, first + 3)];
    corners.forEach((from, at) =>
      edges.add(Math.min(from, corners[(at + 1) % 3]) * count + Math.max(from, corners[(at + 1) % 3])),
    );
    const triangle = new Triangle(...corners.map(place));
    result.upward_area += triangle.getArea() * triangle.getNormal(new Vector3()).y;
  }
  result.euler_characteristic = count - edges.size + result.triangles;
  result.samples = Array.from({ length: 200 }, (_, sample) => {
    const vertex = Math.floor((sample * count) / 200);
    const values = Object.entries(attributes).map(([name, { array, itemSize }]) => [
      name,
      [...array.subarray(vertex * itemSize, (vertex + 1) * itemSize)],
    ]);
    return { ...Object.fromEntries(values), position: place(vertex).toArray() };
  });
}
console.log(JSON.stringify(result));
