// Activations as 8-bit integers, inside a graph.
import type { Graph, Value } from './graph';

export interface Levels {
  levels: Value;
  /** The magnitude that level ±127 stands for. It keeps the reduced axes. */
  largest: Value;
}

/** What one level is worth, as a share of `largest`. */
export const stepOf = (graph: Graph) => graph.scalar(1 / 127);

/** The level of 0. */
export function zeroOf(graph: Graph, signed = false): Value {
  return graph.constant(`zero ${signed}`, signed ? 'int8' : 'uint8', [], () => Uint8Array.of(signed ? 0 : 128));
}

/** Values that differ only along `axes` share a scale. */
export function toLevels(graph: Graph, x: Value, axes: number[], signed = false): Levels {
  const largest = graph.op('ReduceMax', [graph.op('Abs', [x]), graph.ints(axes)]);
  const levels = graph.op('QuantizeLinear', [graph.op('Div', [x, largest]), stepOf(graph), zeroOf(graph, signed)]);
  return { levels, largest };
}
