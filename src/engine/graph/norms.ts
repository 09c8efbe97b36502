import type { Module } from '../checkpoint/weight';
import type { Graph, Value } from './graph';

export function layerNorm(graph: Graph, x: Value, { weight, bias }: Module, epsilon: number): Value {
  const parameters = [weight, ...(bias ? [bias] : [])].map((parameter) => graph.weight(parameter));
  return graph.op('LayerNormalization', [x, ...parameters], { axis: -1, epsilon: { float: epsilon } });
}

export function rmsNorm(graph: Graph, x: Value, { weight }: Module, epsilon: number): Value {
  return graph.op('SimplifiedLayerNormalization', [x, graph.weight(weight)], { axis: -1, epsilon: { float: epsilon } });
}
