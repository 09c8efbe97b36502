// Llama, and the decoders that differ from it only in their defaults, biases and norms.
import * as z from 'zod';
import { range } from '../../core/math';
import { fuse } from '../checkpoint/weight';
import type { Weights } from '../checkpoint/weights';
import type { DecoderSpec } from '../graph/decoder';
import { ACTIVATIONS } from '../graph/mlp';

const QWEN = { num_key_value_heads: 32, max_position_embeddings: 32768 };

/** Published configs leave out whatever equals the default. These are the defaults that are not Llama's. */
const DEFAULTS = {
  llama: {},
  internlm2: {},
  qwen2: QWEN,
  qwen3: { ...QWEN, head_dim: 128 },
  qwen3_vl_text: { ...QWEN, head_dim: 128, max_position_embeddings: 128000, rope_theta: 5e5 },
  qwen2_5_vl_text: {
    ...QWEN,
    hidden_size: 8192,
    num_hidden_layers: 80,
    num_attention_heads: 64,
    num_key_value_heads: 8,
    rms_norm_eps: 1e-5,
    rope_theta: 1e6,
  },
};
type Kind = keyof typeof DEFAULTS;

const size = z.int().positive();
const whole = z.literal(1).nullish();
// Dynamic scaling begins only past the context length, which no run may pass.
const unscaled = z.enum(['default', 'mrope', 'dynamic']).optional();
const Rope = z.object({
  rope_theta: z.number().optional(),
  rope_type: unscaled,
  type: unscaled,
  mrope_section: z.array(size.max(1024)).length(3).optional(),
  partial_rotary_factor: whole,
});

const Config = z
  .object({
    model_type: z.enum(Object.keys(DEFAULTS)),
    hidden_size: size.default(4096),
    num_hidden_layers: size.max(1024).default(32),
    num_attention_heads: size.default(32),
    num_key_value_heads: size.nullish(),
    head_dim: size.nullish(),
    hidden_act: z.enum(ACTIVATIONS).default('silu'),
    max_position_embeddings: size.default(2048),
    rms_norm_eps: z.number().default(1e-6),
    rope_theta: z.number().default(10000),
    rope_scaling: Rope.nullish(),
    rope_parameters: Rope.nullish(),
    partial_rotary_factor: whole,
    use_sliding_window: z.literal(false).nullish(),
  })
  .transform((config) => ({ ...config, rope: config.rope_scaling ?? config.rope_parameters ?? {} }));

/** `usual` is the decoder's kind if the config names none, or names the whole model. */
export function llamaConfig(usual: Kind) {
  return z.preprocess((config: { model_type?: string } | undefined) => {
    const named = config?.model_type;
    const kind = !named || `${named}_text` === usual ? usual : named;
    return { ...DEFAULTS[kind as Kind], ...config, model_type: kind };
  }, Config);
}

/** `prefix` starts the names of the decoder's tensors. */
export function llamaDecoder(
  config: z.infer<typeof Config>,
  weights: Weights,
  prefix = 'model.language_model',
): DecoderSpec {
  const { hidden_size: hiddenSize, num_attention_heads: heads } = config;
  const keyValueHeads = config.num_key_value_heads ?? heads;
  const headSize = config.head_dim ?? hiddenSize / heads;
  weights.checkShape(`${prefix}.layers.0.self_attn.q_proj.weight`, [heads * headSize, hiddenSize]);
  weights.checkShape(`${prefix}.layers.0.self_attn.k_proj.weight`, [keyValueHeads * headSize, hiddenSize]);
  const embedding = weights.get(`${prefix}.embed_tokens.weight`);
  return {
    hiddenSize,
    heads,
    keyValueHeads,
    headSize,
    contextLength: config.max_position_embeddings,
    epsilon: config.rms_norm_eps,
    ropeTheta: config.rope.rope_theta ?? config.rope_theta,
    embedding,
    layers: range(config.num_hidden_layers).map((layer) => {
      const module = (name: string) => weights.module(`${prefix}.layers.${layer}.${name}`);
      const [gate, up, down] = ['gate', 'up', 'down'].map((name) => module(`mlp.${name}_proj`));
      return {
        attentionNorm: module('input_layernorm'),
        qkv: fuse(['q', 'k', 'v'].map((name) => module(`self_attn.${name}_proj`))),
        headNorms: config.model_type.startsWith('qwen3')
          ? [module('self_attn.q_norm'), module('self_attn.k_norm')]
          : undefined,
        output: module('self_attn.o_proj'),
        mlpNorm: module('post_attention_layernorm'),
        mlp: { gate, up, down, activation: config.hidden_act },
      };
    }),
    finalNorm: weights.module(`${prefix}.norm`),
    // A stored head is trusted over tie_word_embeddings, which configs get wrong.
    head: weights.has('lm_head.weight') ? weights.module('lm_head') : { weight: embedding },
  };
}
