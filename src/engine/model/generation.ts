import * as z from 'zod';
import type { CheckpointFiles } from '../checkpoint/files';

export interface Generation {
  stopIds: number[];
  repetitionPenalty: number;
}

const none = z.literal(0).nullish();
const empty = z.array(z.unknown()).max(0).nullish();

/** The settings after the first two would also change which token greedy decoding takes. */
const Config = z.object({
  eos_token_id: z.union([z.int(), z.array(z.int())]).nullish(),
  repetition_penalty: z.number().positive().nullish(),
  no_repeat_ngram_size: none,
  min_length: none,
  min_new_tokens: none,
  bad_words_ids: empty,
  suppress_tokens: empty,
  begin_suppress_tokens: empty,
  sequence_bias: empty,
  forced_bos_token_id: z.null().optional(),
});

/** `endTokenId` serves if the checkpoint names no stop token, and always if `always`. */
export function readGeneration(files: CheckpointFiles, endTokenId: number | undefined, always: boolean): Generation {
  const config = files.optionalJson('generation_config.json', Config);
  const named = always ? undefined : config?.eos_token_id;
  return { stopIds: [named ?? endTokenId ?? []].flat(), repetitionPenalty: config?.repetition_penalty ?? 1 };
}
