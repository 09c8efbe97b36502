// InternVL2.5 in its makers' own layout. Their code holds the preprocessing and the template, so those are given here.
import * as z from 'zod';
import { InputError } from '../../core/errors';
import { range } from '../../core/math';
import type { Renames } from '../checkpoint/names';
import { rowsOf, stack, thirds, type Weight } from '../checkpoint/weight';
import { addedTokens } from '../text/vocabulary';
import type { FamilyReader } from './family';
import { IMAGE_TOKEN, InternVlConfig, internVlImages, tileCount } from './internvl';
import { llamaConfig, llamaDecoder } from './llama';

const SYSTEM =
  '你是书生·万象，英文名是InternVL，是由上海人工智能实验室、清华大学及多家合作单位联合开发的多模态大语言模型。';
const IMAGENET = { image_mean: [0.485, 0.456, 0.406], image_std: [0.229, 0.224, 0.225], rescale_factor: 1 / 255 };

const Config = InternVlConfig.extend({
  llm_config: llamaConfig('internlm2'),
  template: z.literal('internvl2_5'),
  system_message: z.string().nullish(),
  ps_version: z.literal('v2'),
  select_layer: z.literal(-1).optional(),
  force_image_size: z.int().nullish(),
  dynamic_image_size: z.literal(true),
  use_thumbnail: z.literal(true),
  pad2square: z.literal(false).optional(),
  min_dynamic_patch: tileCount.default(1),
  max_dynamic_patch: tileCount.default(6),
}).refine(
  ({ force_image_size: forced, vision_config: vision }) => (forced ?? vision.image_size) === vision.image_size,
  {
    path: ['force_image_size'],
    error: "it differs from the tower's",
  },
);

const TO_HF_NAMES: Renames = [
  [/^vision_model\./, 'model.vision_tower.'],
  [/class_embedding$/, 'cls_token'],
  [/position_embedding$/, 'position_embeddings'],
  [/patch_embedding\./, 'patch_embeddings.projection.'],
  [/encoder\.layers\./, 'encoder.layer.'],
  [/\.attn\.proj\./, '.attention.projection_layer.'],
  [/\.attn\./, '.attention.'],
  [/\.ls(\d)$/, '.lambda_$1'],
  [/\.norm1\./, '.layernorm_before.'],
  [/\.norm2\./, '.layernorm_after.'],
  [/^mlp1\.0\./, 'model.multi_modal_projector.layer_norm.'],
  [/^mlp1\.1\./, 'model.multi_modal_projector.linear_1.'],
  [/^mlp1\.3\./, 'model.multi_modal_projector.linear_2.'],
  // InternLM2 is a Llama under other names.
  [/\.tok_embeddings\./, '.embed_tokens.'],
  [/\.attention\.wo\./, '.self_attn.o_proj.'],
  [/\.feed_forward\.w1\./, '.mlp.gate_proj.'],
  [/\.feed_forward\.w3\./, '.mlp.up_proj.'],
  [/\.feed_forward\.w2\./, '.mlp.down_proj.'],
  [/\.attention_norm\./, '.input_layernorm.'],
  [/\.ffn_norm\./, '.post_attention_layernorm.'],
  [/^language_model\.output\./, 'lm_head.'],
];

/** InternLM2 stores, for each key head in turn, the queries that share it, then its keys, then its values. */
function ungroup(fused: Weight, heads: number, groups: number): Weight[] {
  const groupRows = fused.shape[0] / groups;
  const size = groupRows / (heads / groups + 2);
  const part = (first: number, count: number) =>
    stack(range(groups).map((group) => rowsOf(fused, group * groupRows + first, count)));
  return [part(0, groupRows - 2 * size), part(groupRows - 2 * size, size), part(groupRows - size, size)];
}

const template = (system: string) =>
  `{% if messages[0].role != 'system' %}{{ '<|im_start|>system\\n' + ${JSON.stringify(system)} + '<|im_end|>\\n' }}{% endif %}` +
  `{% for message in messages %}{{ '<|im_start|>' + message.role + '\\n' }}` +
  `{% for part in message.content %}{{ '${IMAGE_TOKEN}\\n' if part.type == 'image' else part.text }}{% endfor %}` +
  `{{ '<|im_end|>\\n' }}{% endfor %}{% if add_generation_prompt %}{{ '<|im_start|>assistant\\n' }}{% endif %}`;

export const internVlChat: FamilyReader = ({ files, weights }) => {
  const { llm_config: text, ...config } = files.json('config.json', Config);
  const imageTokenId = addedTokens(files).find(({ content }) => content === IMAGE_TOKEN)?.id;
  if (imageTokenId === undefined) throw new InputError(`${files.name}: the tokenizer has no ${IMAGE_TOKEN}`);

  weights.rename(TO_HF_NAMES);
  const projections = (prefix: string) => ['q', 'k', 'v'].map((name) => `.${prefix}.${name}_proj.`);
  weights.split('.attention.qkv.', projections('attention'), thirds);
  weights.split('.attention.wqkv.', projections('self_attn'), (fused) =>
    ungroup(fused, text.num_attention_heads, text.num_key_value_heads ?? text.num_attention_heads),
  );

  const tiling = { min_patches: config.min_dynamic_patch, max_patches: config.max_dynamic_patch };
  return {
    decoder: llamaDecoder(text, weights),
    imageTokenId,
    transparency: 'drop',
    chat: { template: template(config.system_message ?? SYSTEM), endToken: '<|im_end|>' },
    ...internVlImages(weights, config, { ...IMAGENET, resample: 'bicubic', ...tiling }),
  };
};
