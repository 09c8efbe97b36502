// Seeded random tensors, and safetensors files of them.
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { toFloat16 } from '../../src/core/float16';
import { range, seededRandom } from '../../src/core/math';
import type { Shapes } from './tensors';

export interface Tensor {
  shape: number[];
  /** Its values. If there are too few, they repeat. */
  values(): Float32Array;
}
export type Tensors = Record<string, Tensor>;

/** A prime, so that a large tensor's rows still all differ. */
const PERIOD = 1_000_003;

const ENCODINGS = {
  F32: (values: Float32Array) => values,
  F16: toFloat16,
  BF16: (values: Float32Array) => new Uint16Array(new Uint32Array(values.buffer).map((word) => word >>> 16)),
};
export type Dtype = keyof typeof ENCODINGS;

const sizeOf = (shape: number[]) => shape.reduce((size, axis) => size * axis, 1);

/**
 * Large enough that attention is not flat, with no bias at 0 and no norm at 1. Every value has at most 8 significant
 * bits, so all three types hold it exactly.
 */
function randomTensor(name: string, shape: number[]): Tensor {
  const isGain = shape.length === 1 && /weight$|lambda/.test(name);
  const isLinear =
    shape.length > 1 &&
    name.endsWith('.weight') &&
    !/embed(_tokens|dings?)?\.weight/.test(name.replace('patch_embedding', ''));
  const reach = isLinear ? 2 ** Math.round(Math.log2(2.4 / Math.sqrt(sizeOf(shape.slice(1))))) : 0.5;
  return {
    shape,
    values() {
      const random = seededRandom(crc32(name));
      const values = new Float32Array(Math.min(PERIOD, sizeOf(shape)));
      for (let i = 0; i < values.length; i++)
        values[i] = Number(isGain) + (Math.floor(random() * 128) / 64 - 1) * reach;
      return values;
    },
  };
}

export function randomTensors(shapes: Shapes): Tensors {
  return Object.fromEntries(Object.entries(shapes).map(([name, shape]) => [name, randomTensor(name, shape)]));
}

export function writeSafetensors(file: string, tensors: Tensors, dtype: Dtype = 'BF16'): void {
  const bytesOf = (shape) => sizeOf(shape) * (dtype === 'F32' ? 4 : 2);
  const header = { __metadata__: { format: 'pt' } };
  let end = 0;
  for (const [name, { shape }] of Object.entries(tensors))
    header[name] = { dtype, shape, data_offsets: [end, (end += bytesOf(shape))] };
  const text = JSON.stringify(header);
  const padded = text.padEnd(Math.ceil(text.length / 8) * 8);
  writeFileSync(file, BigUint64Array.of(BigInt(padded.length)));
  appendFileSync(file, padded);
  for (const { shape, values } of Object.values(tensors)) {
    const period = new Uint8Array(ENCODINGS[dtype](values()).buffer);
    for (let left = bytesOf(shape); left > 0; left -= period.length) appendFileSync(file, period.subarray(0, left));
  }
}

export function writeWeights(folder: string, tensors: Tensors, dtype?: Dtype, shards = 1): void {
  if (shards === 1) return writeSafetensors(join(folder, 'model.safetensors'), tensors, dtype);
  const map = {};
  for (const shard of range(shards)) {
    const file = `model-0000${shard + 1}-of-0000${shards}.safetensors`;
    const entries = Object.entries(tensors).filter((_, i) => i % shards === shard);
    writeSafetensors(join(folder, file), Object.fromEntries(entries), dtype);
    for (const [name] of entries) map[name] = file;
  }
  writeFileSync(join(folder, 'model.safetensors.index.json'), JSON.stringify({ metadata: {}, weight_map: map }));
}
