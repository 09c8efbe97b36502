import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { z } from 'zod';
import { InputError } from '../../core/errors';
import { CheckpointFiles } from './files';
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
  if (missing) throw new InputError(`${files.folder}: the checkpoint has no ${missing}`);
  return names.map((name) => files.path(name));
}

export function openCheckpoint(folder: string): Checkpoint {
  const files = new CheckpointFiles(folder);
  const shards = shardsOf(files);
  const stamps = shards.map((shard) => statSync(shard)).map(({ size, mtimeMs, ctimeMs }) => [size, mtimeMs, ctimeMs]);
  return {
    files,
    weights: new Weights(folder, new Map(shards.flatMap((shard) => [...readSafetensors(shard)]))),
    stamp: JSON.stringify(stamps),
  };
}
