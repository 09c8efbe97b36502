import { closeSync, openSync, readSync, statSync } from 'node:fs';
import * as z from 'zod';
import { InputError } from '../../core/errors';
import { fromFloat16 } from '../../core/float16';
import { sizeOf, type Weight } from './weight';

/** The format's own limit. */
const MAX_HEADER_BYTES = 100_000_000;

const count = z.int().nonnegative();
const Header = z.record(
  z.string(),
  z.object({ dtype: z.string(), shape: z.array(count), data_offsets: z.tuple([count, count]) }),
);

const TYPES: Record<string, { bytes: number; widen: (buffer: ArrayBuffer) => Float32Array } | undefined> = {
  F32: { bytes: 4, widen: (buffer) => new Float32Array(buffer) },
  F16: { bytes: 2, widen: (buffer) => fromFloat16(new Uint16Array(buffer)) },
  BF16: { bytes: 2, widen: (buffer) => fromBfloat16(new Uint16Array(buffer)) },
};

function fromBfloat16(bits: Uint16Array): Float32Array {
  const words = new Uint32Array(bits.length);
  for (let i = 0; i < bits.length; i++) words[i] = bits[i] << 16;
  return new Float32Array(words.buffer);
}

function readBytes(file: string, position: number, length: number): ArrayBuffer {
  const bytes = new Uint8Array(length);
  const descriptor = openSync(file, 'r');
  try {
    if (readSync(descriptor, bytes, 0, length, position) < length)
      throw new InputError(`${file}: the file is cut short`);
    return bytes.buffer;
  } finally {
    closeSync(descriptor);
  }
}

function readHeader(file: string): { header: z.infer<typeof Header>; dataStart: number } {
  const length = Number(new DataView(readBytes(file, 0, 8)).getBigUint64(0, true));
  try {
    const text = new TextDecoder().decode(readBytes(file, 8, Math.min(length, MAX_HEADER_BYTES)));
    const entries = JSON.parse(text) as Record<string, unknown>;
    delete entries.__metadata__;
    return { header: Header.parse(entries), dataStart: 8 + length };
  } catch {
    throw new InputError(`${file}: not a safetensors file, as its header cannot be read`);
  }
}

/** A safetensors file's tensors by name. Only the header is read now. */
export function readSafetensors(file: string): Map<string, Weight> {
  const { header, dataStart } = readHeader(file);
  const fileSize = statSync(file).size;
  const tensors = new Map<string, Weight>();
  for (const [name, { dtype, shape, data_offsets: offsets }] of Object.entries(header)) {
    const type = TYPES[dtype];
    if (dataStart + offsets[1] > fileSize) throw new InputError(`${file}: the file is cut short`);
    if (type && offsets[1] - offsets[0] !== sizeOf(shape) * type.bytes) {
      throw new InputError(`${file}: the size of ${name} does not match its shape`);
    }
    tensors.set(name, {
      shape,
      read(start = 0, end = shape[0]) {
        if (!type) throw new InputError(`${file}: ${name} is ${dtype}; weights must be bfloat16, float16 or float32`);
        const rowBytes = sizeOf(shape.slice(1)) * type.bytes;
        return type.widen(readBytes(file, dataStart + offsets[0] + start * rowBytes, (end - start) * rowBytes));
      },
    });
  }
  return tensors;
}
