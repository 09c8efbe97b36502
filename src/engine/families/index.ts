import * as z from 'zod';
import { InputError } from '../../core/errors';
import type { CheckpointFiles } from '../checkpoint/files';
import type { FamilyReader } from './family';
import { internVl } from './internvl';
import { internVlChat } from './internvl-chat';
import { llava } from './llava';
import { qwen25Vl } from './qwen2-5-vl';
import { qwen3Vl } from './qwen3-vl';
import { smolVlm } from './smolvlm';

/** By `model_type` in config.json. */
const FAMILIES = new Map<string, FamilyReader>([
  ['idefics3', smolVlm],
  ['smolvlm', smolVlm],
  ['llava', llava],
  ['qwen2_5_vl', qwen25Vl],
  ['qwen3_vl', qwen3Vl],
  ['internvl', internVl],
  ['internvl_chat', internVlChat],
]);

export function familyOf(files: CheckpointFiles): { name: string; read: FamilyReader } {
  const { model_type: name } = files.json('config.json', z.object({ model_type: z.string() }));
  const read = FAMILIES.get(name);
  if (read) return { name, read };
  throw new InputError(
    `${files.name}: the architecture ${name} is not supported. These are: ${[...FAMILIES.keys()].join(', ')}.`,
  );
}
