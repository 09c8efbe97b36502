// Checkpoints without a tokenizer.json have older files, from which this makes one.
import { readFileSync } from 'node:fs';
import * as z from 'zod';
import { InputError, messageOf } from '../../core/errors';
import type { CheckpointFiles } from '../checkpoint/files';
import { fromSentencePiece } from './sentencepiece';

/** vocab.json does not say how text is split before merging: each tokenizer class has that in its code. */
const QWEN_WORDS = String.raw`(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`;

const Ids = z.record(z.string(), z.int());
const AddedToken = z.looseObject({ content: z.string() });
const Config = z.object({
  added_tokens_decoder: z.record(z.string(), AddedToken).default({}),
  add_bos_token: z.boolean().default(true),
  bos_token: z.union([z.string(), AddedToken.transform(({ content }) => content)]).nullish(),
});

function fromMerges(files: CheckpointFiles) {
  files.json('tokenizer_config.json', z.object({ tokenizer_class: z.enum(['Qwen2Tokenizer', 'Qwen2TokenizerFast']) }));
  const bytes = { type: 'ByteLevel', add_prefix_space: false, use_regex: false };
  const words = { type: 'Split', pattern: { Regex: QWEN_WORDS }, behavior: 'Isolated', invert: false };
  const lines = files.text('merges.txt').split('\n');
  return {
    added_tokens: [],
    normalizer: { type: 'NFC' },
    pre_tokenizer: { type: 'Sequence', pretokenizers: [words, bytes] },
    model: {
      type: 'BPE',
      vocab: files.json('vocab.json', z.looseObject({})),
      merges: lines.filter((line) => line && !line.startsWith('#version')),
    },
    decoder: bytes,
  };
}

function fromModel(files: CheckpointFiles) {
  try {
    return fromSentencePiece(readFileSync(files.path('tokenizer.model')));
  } catch (error) {
    throw new InputError(`${files.name}: tokenizer.model cannot be read (${messageOf(error)})`);
  }
}

/** The tokens that were added to the vocabulary, wherever this checkpoint lists them. */
export function addedTokens(files: CheckpointFiles): { id: number; content: string }[] {
  const described = Object.entries(files.json('tokenizer_config.json', Config).added_tokens_decoder);
  if (described.length > 0) return described.map(([id, token]) => ({ ...token, id: Number(id) }));
  const Listed = z.object({ added_tokens: z.array(AddedToken.extend({ id: z.int() })) });
  const plain = Object.entries(files.optionalJson('added_tokens.json', Ids) ?? {});
  return files.optionalJson('tokenizer.json', Listed)?.added_tokens ?? plain.map(([content, id]) => ({ id, content }));
}

export function readVocabulary(files: CheckpointFiles): object {
  const isSentencePiece = files.has('tokenizer.model');
  if (files.has('tokenizer.json') || !(isSentencePiece || files.has('vocab.json'))) {
    return files.json('tokenizer.json', z.looseObject({}));
  }
  const tokenizer = isSentencePiece ? fromModel(files) : fromMerges(files);
  const config = files.json('tokenizer_config.json', Config);
  const start = isSentencePiece && config.add_bos_token ? [{ SpecialToken: { id: config.bos_token ?? '<s>' } }] : [];
  // Later entries win, which is how InternLM2 renames some of its pieces.
  const added = [...tokenizer.added_tokens, ...addedTokens(files)];
  return {
    ...tokenizer,
    added_tokens: added.map((token) => ({ normalized: false, ...token })),
    post_processor: { type: 'TemplateProcessing', single: [...start, { Sequence: { id: 'A' } }] },
  };
}
