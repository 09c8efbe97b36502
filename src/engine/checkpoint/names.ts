// Checkpoints and adapters spell a tensor's name in several ways, by the version of transformers that saved them.

export type Renames = [pattern: RegExp, replacement: string][];

/** To the names that transformers 5 has in memory. */
const SPELLINGS: Renames = [
  [/^language_model\.lm_head\./, 'lm_head.'],
  [/^(language_model\.)?model\.(?=(layers|embed_tokens|tok_embeddings|norm)\.)/, 'model.language_model.'],
  [/^(?=(visual|vision_tower|multi_modal_projector)\.)/, 'model.'],
  [/^model\.vision_tower\.vision_model\./, 'model.vision_tower.'],
];

export function renamed(name: string, renames: Renames): string {
  return renames.reduce((text, [pattern, replacement]) => text.replace(pattern, replacement), name);
}

export const standardName = (name: string) => renamed(name, SPELLINGS);

/** Older versions also saved these, which follow from the config. */
export const isBuffer = (name: string) => /\.(rotary_emb\.inv_freq|embeddings\.position_ids)$/.test(name);
