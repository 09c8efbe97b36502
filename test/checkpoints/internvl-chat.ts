// Puts a random `-hf` InternVL checkpoint into its makers' layout, for which transformers has no code.
import { range } from '../../src/core/math';
import { metadataOf, MODELS, randomCheckpoint, type RandomCheckpoint } from './published';
import type { Tensor, Tensors } from './random';

const TOWER_NAMES = {
  'vision_tower.': 'vision_model.',
  cls_token: 'class_embedding',
  position_embeddings: 'position_embedding',
  'patch_embeddings.projection': 'patch_embedding',
  '.layer.': '.layers.',
  'attention.projection_layer': 'attn.proj',
  'attention.q_proj': 'attn.qkv',
  lambda_: 'ls',
  layernorm_before: 'norm1',
  layernorm_after: 'norm2',
  'multi_modal_projector.layer_norm': 'mlp1.0',
  'multi_modal_projector.linear_1': 'mlp1.1',
  'multi_modal_projector.linear_2': 'mlp1.3',
};
const INTERNLM2_NAMES = {
  embed_tokens: 'tok_embeddings',
  'self_attn.q_proj': 'attention.wqkv',
  'self_attn.o_proj': 'attention.wo',
  'mlp.gate_proj': 'feed_forward.w1',
  'mlp.down_proj': 'feed_forward.w2',
  'mlp.up_proj': 'feed_forward.w3',
  input_layernorm: 'attention_norm',
  post_attention_layernorm: 'ffn_norm',
  lm_head: 'output',
};

/** The first share of each part, then the second share of each, and so on. */
function interleave(parts: Tensor[], shares: number): Tensor {
  const share = (values: Float32Array, i: number) => [
    ...values.subarray((i * values.length) / shares, ((i + 1) * values.length) / shares),
  ];
  return {
    shape: [parts.reduce((rows, { shape }) => rows + shape[0], 0), ...parts[0].shape.slice(1)],
    values: () => Float32Array.from(range(shares).flatMap((i) => parts.flatMap((part) => share(part.values(), i)))),
  };
}

export function toChatTensors(hf: Tensors, text): Tensors {
  const isInternLm = text.model_type === 'internlm2';
  const names = Object.entries({ ...TOWER_NAMES, ...(isInternLm && INTERNLM2_NAMES) });
  const tensors: Tensors = {};
  for (const [name, tensor] of Object.entries(hf)) {
    const inTower = name.startsWith('vision_tower');
    const fused = (inTower || isInternLm) && /\.[qkv]_proj/.test(name);
    if (fused && !name.includes('q_proj')) continue;
    const parts = ['q', 'k', 'v'].map((part) => hf[name.replace('q_proj', `${part}_proj`)]);
    const chatName = names.reduce((renamed, [from, to]) => renamed.replace(from, to), name);
    tensors[chatName] = fused ? interleave(parts, inTower ? 1 : text.num_key_value_heads) : tensor;
  }
  return tensors;
}

/** One small model in both layouts. Both have Qwen's tokenizer, the makers' as vocab.json and merges.txt. */
export function bothLayouts(size: '1B' | '8B'): { hf: RandomCheckpoint; chat: RandomCheckpoint } {
  const config = metadataOf(`OpenGVLab--InternVL2_5-${size}`)['config.json'];
  const { text_config: narrow, vision_config: thin } = MODELS.internvl.small as any;
  const text = { ...config.llm_config, ...narrow, vocab_size: 151674 };
  const asHf = { ...narrow, rms_norm_eps: text.rms_norm_eps, model_type: size === '8B' ? 'llama' : 'qwen2' };
  const hf = randomCheckpoint(MODELS.internvl.files(), { text_config: asHf, vision_config: thin });
  const { vocab, merges } = hf.files['tokenizer.json'].model;
  const files = {
    ...metadataOf('OpenGVLab--InternVL2_5-1B/from-InternVL3'),
    'config.json': { ...config, llm_config: text, vision_config: { ...config.vision_config, ...thin } },
    'vocab.json': vocab,
    'merges.txt': ['#version: 0.2', ...merges, ''].join('\r\n'),
  };
  return { hf, chat: { files, tensors: toChatTensors(hf.tensors, text) } };
}
