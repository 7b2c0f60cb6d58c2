// Reads a KTX2 file with ktx-parse. Prints its header, and writes each level's bytes to level0.bin, level1.bin and on.
import { readFileSync, writeFileSync } from 'node:fs';
import * as ktx from 'ktx-parse';
import { ZSTDDecoder } from 'three/addons/libs/zstddec.module.js';

const file = ktx.read(readFileSync(process.argv[2]));
const zstd = new ZSTDDecoder();
await zstd.init();
file.levels.forEach((level, index) =>
  writeFileSync(`level${index}.bin`, zstd.decode(level.levelData, level.uncompressedByteLength)),
);
const [descriptor] = file.dataFormatDescriptor;
const name = (prefix, value) =>
  Object.keys(ktx)
    .find((key) => key.startsWith(prefix) && ktx[key] === value)
    .slice(prefix.length);
console.log(
  name('VK_FORMAT_', file.vkFormat),
  name('KHR_DF_TRANSFER_', descriptor.transferFunction),
  `${file.pixelWidth}x${file.pixelHeight}x${file.layerCount}`,
  `levels=${file.levels.length}`,
  `bits=${descriptor.samples.map((sample) => sample.bitLength + 1)}`,
  file.keyValue.KTXorientation,
);
