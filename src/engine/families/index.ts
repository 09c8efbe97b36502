import { z } from 'zod';
import { InputError } from '../../core/errors';
import type { CheckpointFiles } from '../checkpoint/files';
import type { FamilyReader } from './family';
import { smolVlm } from './smolvlm';

/** By `model_type` in config.json. */
const FAMILIES = new Map<string, FamilyReader>([
  ['idefics3', smolVlm],
  ['smolvlm', smolVlm],
]);

export function familyOf(files: CheckpointFiles): { name: string; read: FamilyReader } {
  const { model_type: name } = files.json('config.json', z.object({ model_type: z.string() }));
  const read = FAMILIES.get(name);
  if (read) return { name, read };
  throw new InputError(
    `${files.folder}: the architecture ${name} is not supported. These are: ${[...FAMILIES.keys()].join(', ')}.`,
  );
}
