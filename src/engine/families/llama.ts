import { z } from 'zod';
import { range } from '../../core/math';
import { fuse } from '../checkpoint/weight';
import type { Weights } from '../checkpoint/weights';
import type { DecoderSpec } from '../graph/decoder';
import { ACTIVATIONS } from '../graph/mlp';

const size = z.int().positive();
const Rope = z.object({
  rope_theta: z.number().optional(),
  rope_type: z.literal('default').optional(),
  type: z.literal('default').optional(),
});

/** Published configs leave out whatever equals the default in transformers. */
export const LlamaConfig = z.object({
  hidden_size: size.default(4096),
  num_hidden_layers: size.default(32),
  num_attention_heads: size.default(32),
  num_key_value_heads: size.nullish(),
  head_dim: size.nullish(),
  hidden_act: z.enum(ACTIVATIONS).default('silu'),
  max_position_embeddings: size.default(2048),
  rms_norm_eps: z.number().default(1e-6),
  rope_theta: z.number().default(10000),
  rope_scaling: Rope.nullish(),
  rope_parameters: Rope.nullish(),
});

/** `prefix` starts the names of the decoder's tensors, and `head` names the output layer. */
export function llamaDecoder(
  config: z.infer<typeof LlamaConfig>,
  weights: Weights,
  prefix: string,
  head: string,
): DecoderSpec {
  const embedding = weights.get(`${prefix}.embed_tokens.weight`);
  return {
    hiddenSize: config.hidden_size,
    heads: config.num_attention_heads,
    keyValueHeads: config.num_key_value_heads ?? config.num_attention_heads,
    headSize: config.head_dim ?? config.hidden_size / config.num_attention_heads,
    contextLength: config.max_position_embeddings,
    epsilon: config.rms_norm_eps,
    ropeTheta: config.rope_parameters?.rope_theta ?? config.rope_theta,
    embedding,
    layers: range(config.num_hidden_layers).map((layer) => {
      const module = (name: string) => weights.module(`${prefix}.layers.${layer}.${name}`);
      return {
        attentionNorm: module('input_layernorm'),
        qkv: fuse(['q', 'k', 'v'].map((name) => module(`self_attn.${name}_proj`))),
        output: module('self_attn.o_proj'),
        mlpNorm: module('post_attention_layernorm'),
        mlp: {
          gate: module('mlp.gate_proj'),
          up: module('mlp.up_proj'),
          down: module('mlp.down_proj'),
          activation: config.hidden_act,
        },
      };
    }),
    finalNorm: weights.module(`${prefix}.norm`),
    // A stored head is trusted over tie_word_embeddings, which configs get wrong.
    head: weights.has(`${head}.weight`) ? weights.module(head) : { weight: embedding },
  };
}
