// Says beforehand when a model cannot fit the memory or the disk, and what would.
import { existsSync, statfsSync, statSync } from 'node:fs';
import { totalmem } from 'node:os';
import { dirname } from 'node:path';
import { InputError } from '../../core/errors';
import { gigabytes } from '../../core/limits';
import type { Precision } from '../../core/run/request';

/** Converted bytes for each parameter, the most exact first. */
export const PARAMETER_BYTES = { float32: 4, int8: 1, int4: 0.625 } satisfies Record<Precision, number>;

/** What the process takes besides the weights, with a short prompt. */
const BASE_BYTES = 0.5e9;

/** A model's converted weights. */
export interface Footprint {
  id: string;
  precision: Precision;
  bytes: number;
}

export const loadedBytes = (weightBytes: number) => BASE_BYTES + 1.1 * weightBytes;

/** All that the machine has, or its container allows. What is free now says little, as caches give way. */
export function memoryLimit(): number {
  return (
    Number(process.env.PATCHLIGHT_MEMORY_GB) * 1e9 || Math.min(totalmem(), process.constrainedMemory() || Infinity)
  );
}

function smallerPrecision({ precision, bytes }: Footprint, fits: (bytes: number) => boolean): string | undefined {
  const scaled = (each: number) => (bytes * each) / PARAMETER_BYTES[precision];
  const [name] = Object.entries(PARAMETER_BYTES).find(([, each]) => fits(scaled(each))) ?? [];
  return name && `The precision ${name} would fit${name === 'int4' ? ', though it changes some answers' : ''}.`;
}

export function checkMemory(model: Footprint): void {
  const limit = memoryLimit();
  const fits = (bytes: number) => loadedBytes(bytes) <= limit;
  if (fits(model.bytes)) return;
  const billions = Math.max(0, (limit - BASE_BYTES) / (loadedBytes(1e9) - BASE_BYTES));
  const advice =
    smallerPrecision(model, fits) ?? `In int8, a model of up to ${billions.toFixed(1)} billion parameters would fit.`;
  throw new InputError(
    `${model.id}: in ${model.precision} it needs ${gigabytes(loadedBytes(model.bytes))} of memory, and there is ${gigabytes(limit)}. ${advice}`,
  );
}

/** `download` is yet to come, and counts if it goes to the same disk as the converted weights' `folder`. */
export function checkDisk(model: Footprint, folder: string, download?: { folder: string; bytes: number }): void {
  let existing = folder;
  while (!existsSync(existing) && existing !== dirname(existing)) existing = dirname(existing);
  const { bavail, bsize } = statfsSync(existing);
  const also = download && statSync(download.folder).dev === statSync(existing).dev ? download.bytes : 0;
  const fits = (bytes: number) => bytes + also <= bavail * bsize;
  if (fits(model.bytes)) return;
  const advice = smallerPrecision(model, fits) ?? 'Remove a model with "patchlight models", or set PATCHLIGHT_CACHE.';
  throw new InputError(
    `${model.id}: in ${model.precision} it needs ${gigabytes(model.bytes + also)} of disk, and ${folder} has ${gigabytes(bavail * bsize)} free. ${advice}`,
  );
}
