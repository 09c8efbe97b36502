import { sizeOf, type Module, type Weight } from '../checkpoint/weight';
import type { Weights } from '../checkpoint/weights';
import { fullAttention } from './attention';
import type { Graph, Value } from './graph';
import { exactLinear, linear, linears } from './linear';
import { mlp, type Activation } from './mlp';
import { layerNorm } from './norms';

export interface EncoderConfig {
  num_attention_heads: number;
  layer_norm_eps: number;
  hidden_act: Activation;
}

/** From the input `patches` to [1, 1 + patches, width]: a class token first, and learnt positions added. */
export function embedPatches(graph: Graph, projection: Module, classToken: Weight, positions: Weight): Value {
  const first = graph.reshape(graph.weight(classToken), [1, 1, sizeOf(classToken.shape)]);
  const tokens = graph.concat([first, exactLinear(graph, graph.input('patches'), projection)], 1);
  return graph.op('Add', [tokens, graph.weight(positions)]);
}

export function withoutClassToken(graph: Graph, x: Value): Value {
  return graph.op('Slice', [x, graph.ints([1]), graph.ints([2 ** 31 - 1]), graph.ints([1])]);
}

/** One layer of a CLIP or SigLIP vision tower, on [1, patches, width]. `prefix` starts its tensors' names. */
export function encoderLayer(
  graph: Graph,
  x: Value,
  weights: Weights,
  prefix: string,
  config: EncoderConfig,
  attend = fullAttention,
): Value {
  const module = (name: string) => weights.module(`${prefix}.${name}`);

  const projections = ['q', 'k', 'v'].map((name) => module(`self_attn.${name}_proj`));
  const qkv = linears(graph, layerNorm(graph, x, module('layer_norm1'), config.layer_norm_eps), projections);
  const attended = attend(graph, qkv, config.num_attention_heads, projections[0].weight.shape[0]);
  x = graph.op('Add', [x, linear(graph, attended, module('self_attn.out_proj'))]);

  const normed = layerNorm(graph, x, module('layer_norm2'), config.layer_norm_eps);
  const feedForward = { up: module('mlp.fc1'), down: module('mlp.fc2'), activation: config.hidden_act };
  return graph.op('Add', [x, mlp(graph, normed, feedForward)]);
}

/** Joins each `factor` × `factor` square of a `side` × `side` grid into one token, row by row. */
export function pixelShuffle(graph: Graph, x: Value, side: number, factor: number): Value {
  const squares = side / factor;
  const split = graph.reshape(x, [squares, factor, squares, -1]);
  return graph.reshape(graph.transpose(split, [0, 2, 1, 3]), [1, squares * squares, -1]);
}
