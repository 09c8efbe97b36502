import type { Module } from '../checkpoint/weight';
import type { Graph, Value } from './graph';
import { linear, linears } from './linear';

/** By their names in config.json. */
export const ACTIVATIONS = ['silu', 'gelu', 'gelu_pytorch_tanh', 'quick_gelu'] as const;
export type Activation = (typeof ACTIVATIONS)[number];

export function activate(graph: Graph, x: Value, activation: Activation): Value {
  if (activation === 'gelu') return graph.op('ms.Gelu', [x]);
  if (activation === 'gelu_pytorch_tanh') return graph.op('ms.FastGelu', [x]);
  return graph.op('ms.QuickGelu', [x], { alpha: { float: activation === 'silu' ? 1 : 1.702 } });
}

export interface Mlp {
  /** With a gate, the activation is the gate's, and multiplies `up`. */
  gate?: Module;
  up: Module;
  down: Module;
  activation: Activation;
}

export function mlp(graph: Graph, x: Value, { gate, up, down, activation }: Mlp): Value {
  const [first, second] = linears(graph, x, gate ? [gate, up] : [up]);
  const activated = activate(graph, first, activation);
  return linear(graph, gate ? graph.op('Mul', [activated, second]) : activated, down);
}
