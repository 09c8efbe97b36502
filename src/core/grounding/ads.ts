import type { Grid } from '../geometry';
import { topPatches } from './top-patches';

const FOREGROUND_SHARE = 0.1;
const MIN_BLOB_AREA = 3;

/** The Attention Dispersion Score and its parts: score = (1 − blobMass) × entropy. Low means focused. */
export interface Dispersion {
  score: number;
  blobMass: number;
  /** Of the background, from 0 to 1. */
  entropy: number;
  /** Patch indices of each connected group in the foreground. */
  blobs: number[][];
  /** Foreground patches whose group is too small to be a blob. */
  sinks: number[];
}

/** `attention` is the head-mean attention on the patches of `grids`, image after image. */
export function ads(attention: Float32Array, grids: Grid[]): Dispersion {
  let floor = Infinity;
  for (let i = 0; i < attention.length; i++) if (attention[i] < floor) floor = attention[i];
  let total = 0;
  for (let i = 0; i < attention.length; i++) total += attention[i] - floor;
  if (!(total > 0)) return { score: 1, blobMass: 0, entropy: 1, blobs: [], sinks: [] };

  const top = topPatches(attention, FOREGROUND_SHARE);
  const foreground = new Uint8Array(attention.length);
  for (const patch of top) foreground[patch] = 1;
  const entropy = backgroundEntropy(attention, floor, foreground);

  const blobs: number[][] = [];
  const sinks: number[] = [];
  let blobMass = 0;
  for (const patch of top) {
    if (!foreground[patch]) continue;
    const group = takeGroup(foreground, patch, grids);
    if (group.length < MIN_BLOB_AREA) sinks.push(...group);
    else {
      blobs.push(group);
      for (const member of group) blobMass += (attention[member] - floor) / total;
    }
  }
  return { score: (1 - blobMass) * entropy, blobMass, entropy, blobs, sinks };
}

function backgroundEntropy(attention: Float32Array, floor: number, foreground: Uint8Array): number {
  let total = 0;
  let weighted = 0;
  for (let i = 0; i < attention.length; i++) {
    const mass = attention[i] - floor;
    if (foreground[i] || mass === 0) continue;
    total += mass;
    weighted += mass * Math.log(mass);
  }
  return total > 0 ? Math.max(0, Math.log(total) - weighted / total) / Math.log(attention.length) : 0;
}

/** Clears the 8-connected group around `seed` from `foreground`, and returns it. It never leaves the seed's image. */
function takeGroup(foreground: Uint8Array, seed: number, grids: Grid[]): number[] {
  let offset = 0;
  let image = 0;
  for (; seed >= offset + grids[image].rows * grids[image].cols; image++)
    offset += grids[image].rows * grids[image].cols;
  const { rows, cols } = grids[image];

  const group = [seed];
  foreground[seed] = 0;
  for (const patch of group) {
    const row = Math.floor((patch - offset) / cols);
    const col = (patch - offset) % cols;
    for (let r = Math.max(0, row - 1); r <= Math.min(rows - 1, row + 1); r++) {
      for (let c = Math.max(0, col - 1); c <= Math.min(cols - 1, col + 1); c++) {
        const neighbour = offset + r * cols + c;
        if (foreground[neighbour]) group.push(neighbour);
        foreground[neighbour] = 0;
      }
    }
  }
  return group;
}
