import { statSync } from 'node:fs';
import { basename } from 'node:path';
import * as z from 'zod';
import { InputError } from '../../core/errors';
import { AdaptedFiles, CheckpointFiles } from './files';
import { ADAPTER_CONFIG, ADAPTER_WEIGHTS } from './hub-files';
import { applyAdapter } from './lora';
import { isBuffer, standardName } from './names';
import { readSafetensors } from './safetensors';
import { Weights } from './weights';

export interface Checkpoint {
  files: CheckpointFiles;
  weights: Weights;
  /** Changes whenever a weight file does. */
  stamp: string;
}

const Index = z.object({
  weight_map: z.record(
    z.string(),
    z.string().refine((name) => name === basename(name), 'a shard lies outside the folder'),
  ),
});

function shardsOf(files: CheckpointFiles): string[] {
  const index = files.has('model.safetensors') ? undefined : files.optionalJson('model.safetensors.index.json', Index);
  const names = index ? [...new Set(Object.values(index.weight_map))] : ['model.safetensors'];
  const missing = names.find((name) => !files.has(name));
  if (missing) throw new InputError(`${files.name}: the checkpoint has no ${missing}`);
  return names.map((name) => files.path(name));
}

export function openCheckpoint(folder: string, adapterFolder?: string): Checkpoint {
  const adapter = adapterFolder ? new CheckpointFiles(adapterFolder) : undefined;
  const files = adapter ? new AdaptedFiles(folder, adapter) : new CheckpointFiles(folder);
  const shards = shardsOf(files);
  const stored = shards.flatMap((shard) => [...readSafetensors(shard)]).filter(([name]) => !isBuffer(name));
  const tensors = new Map(stored.map(([name, weight]) => [standardName(name), weight]));
  if (adapter) applyAdapter(tensors, adapter);

  const sources = [...shards, ...(adapter ? [adapter.path(ADAPTER_CONFIG), adapter.path(ADAPTER_WEIGHTS)] : [])];
  const stamps = sources.map((file) => statSync(file)).map(({ size, mtimeMs, ctimeMs }) => [size, mtimeMs, ctimeMs]);
  return { files, weights: new Weights(files.name, tensors), stamp: JSON.stringify(stamps) };
}
