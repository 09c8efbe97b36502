// A run's maps as safetensors: 8 bytes that give a JSON header's length, the header, then the data.
import { strFromU8, strToU8 } from 'fflate';
import { patchCount } from '../grounding/patches';
import type { Maps, RunSummary } from './run';

type Header = Record<keyof Maps, { dtype: string; shape: number[]; data_offsets: [number, number] }>;

const NAMES = ['attention', 'similarity', 'evidence'] as const;

function headerOf({ tokens, mentions, model, images }: RunSummary): Header {
  const patches = patchCount(images);
  let end = 0;
  const tensor = (...shape: number[]): Header[keyof Maps] => ({
    dtype: 'F16',
    shape,
    data_offsets: [end, (end += shape.reduce((bytes, size) => bytes * size, 2))],
  });
  return {
    attention: tensor(tokens.length + 1, model.layers, patches),
    similarity: tensor(tokens.length + 1, model.layers, patches),
    evidence: tensor(mentions.length, patches),
  };
}

export function encodeMaps(maps: Maps, run: RunSummary): Uint8Array {
  const header = headerOf(run);
  const json = JSON.stringify(header);
  const text = strToU8(json.padEnd(Math.ceil(json.length / 8) * 8));
  const bytes = new Uint8Array(8 + text.length + header.evidence.data_offsets[1]);
  new DataView(bytes.buffer).setBigUint64(0, BigInt(text.length), true);
  bytes.set(text, 8);
  for (const name of NAMES) {
    const [start, end] = header[name].data_offsets;
    if (maps[name].byteLength !== end - start) throw new Error(`The ${name} maps do not match the run.`);
    new Uint16Array(bytes.buffer, 8 + text.length + start).set(maps[name]);
  }
  return bytes;
}

/** Each map owns its buffer, so that posting it to a webview sends nothing else. */
export function decodeMaps(bytes: Uint8Array, run: RunSummary): Maps {
  const dataStart = 8 + Number(new DataView(bytes.buffer, bytes.byteOffset).getBigUint64(0, true));
  const header = JSON.parse(strFromU8(bytes.subarray(8, dataStart))) as Header;
  const expected = headerOf(run);
  const read = (name: keyof Maps) => {
    const { dtype, data_offsets: offsets } = header[name];
    const [start, end] = expected[name].data_offsets;
    const data = bytes.subarray(dataStart + offsets[0], dataStart + offsets[1]);
    if (dtype !== 'F16' || data.length !== end - start) throw new Error(`its ${name} maps do not match the run`);
    return new Uint16Array(new Uint8Array(data).buffer);
  };
  return { attention: read('attention'), similarity: read('similarity'), evidence: read('evidence') };
}
