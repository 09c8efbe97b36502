import type { Graph, Value } from './graph';

const flip = (graph: Graph, x: Value) => graph.transpose(x, [0, 1, 3, 2]);

/** Queries times each of `keys`, transposed. WebGPU has no FusedMatMul, and there the cache must not be transposed. */
export function scoresOf(graph: Graph, queries: Value, keys: Value[], headSize: number): Value[] {
  // As FusedMatMul's `alpha`, the scale would keep a lone query from the CPU's vector kernel, which is twice as fast.
  const scaled = graph.op('Mul', [queries, graph.scalar(headSize ** -0.5)]);
  if (!graph.target.gpu) return keys.map((part) => graph.op('ms.FusedMatMul', [scaled, part], { transB: 1 }));
  const flipped = flip(graph, scaled);
  return keys.map((part) => flip(graph, graph.op('MatMul', [part, flipped])));
}

/** [B, S, heads × D] to [B, heads, S, D]. */
export function splitHeads(graph: Graph, x: Value, headSize: number): Value {
  return graph.transpose(graph.reshape(x, [0, 0, -1, headSize]), [0, 2, 1, 3]);
}

export function joinHeads(graph: Graph, x: Value): Value {
  return graph.reshape(graph.transpose(x, [0, 2, 1, 3]), [0, 0, -1]);
}

/** Every token attends to every other. Queries, keys and values are [1, tokens, width]. */
export function fullAttention(graph: Graph, qkv: Value[], heads: number, width: number): Value {
  if (!graph.target.plainAttention) return graph.op('ms.MultiHeadAttention', qkv, { num_heads: heads });
  const [queries, keys, values] = qkv.map((part) => splitHeads(graph, part, width / heads));
  const attention = graph.op('Softmax', scoresOf(graph, queries, [keys], width / heads), { axis: -1 });
  return joinHeads(graph, graph.op('MatMul', [attention, values]));
}
