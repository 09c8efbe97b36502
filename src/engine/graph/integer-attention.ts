import { range } from '../../core/math';
import { fullAttention, joinHeads, scoresOf, splitHeads } from './attention';
import type { Graph, Value } from './graph';
import { stepOf, toLevels, zeroOf } from './levels';

/**
 * `fullAttention` with both products in 8 bits, where the graph is for int8 on a CPU. That takes half the time.
 *
 * Queries, keys and values first lose their mean over the tokens, which would take most of the levels. The keys' mean
 * changes no attention, and the other two come back exactly. Attention that rounds to 0 thus falls on the mean value.
 */
export function integerAttention(graph: Graph, qkv: Value[], heads: number, width: number): Value {
  const { precision, gpu, unsignedWeights } = graph.target;
  if (precision !== 'int8' || gpu) return fullAttention(graph, qkv, heads, width);
  const size = width / heads;
  const signed = !unsignedWeights;
  const times = (x: Value, factor: number) => graph.op('Mul', [x, graph.scalar(factor)]);
  const byHead = (x: Value, shape: number[]) =>
    graph.ops('Split', [graph.reshape(x, shape)], { num_outputs: heads }, heads);

  // ReduceMean would round differently on another number of threads.
  const evenly = graph.op('Softmax', [graph.op('ConstantOfShape', [graph.op('Shape', [qkv[0]], { end: 2 })])]);
  const [q, k, v] = qkv.map((x) => {
    const mean = graph.op('MatMul', [evenly, x]);
    return { mean: splitHeads(graph, mean, size), centred: splitHeads(graph, graph.op('Sub', [x, mean]), size) };
  });
  const queries = toLevels(graph, q.centred, [2, 3]);
  const keys = toLevels(graph, k.centred, [3], signed);
  const values = toLevels(graph, v.centred, [2], signed);
  const scales = graph.op('Mul', [keys.largest, times(queries.largest, size ** -0.5 / 127)]);
  const [ofMean] = scoresOf(graph, q.mean, [k.centred], size);

  // One head at a time, so that its scores stay in the processor's cache. The integer product takes a scale and a bias
  // for each column only from plain matrices: from a stack of them, it scales the bias too.
  const [keyScales, meanScores] = [scales, ofMean].map((x) => byHead(x, [-1]));
  const [queryLevels, keyLevels, valueLevels] = [queries, keys, values].map(({ levels }) => byHead(levels, [-1, size]));
  const [step, zero, otherZero] = [stepOf(graph), zeroOf(graph), zeroOf(graph, signed)];
  const mixed = range(heads).map((head) => {
    const flipped = graph.transpose(keyLevels[head], [1, 0]);
    const product = [queryLevels[head], flipped, step, keyScales[head], zero, otherZero, meanScores[head]];
    const attention = graph.op('Softmax', [graph.op('ms.MatMulIntegerToFloat', product)], { axis: -1 });
    const scale = times(graph.op('ReduceMax', [attention, graph.ints([1])]), 1 / 255);
    const levels = graph.op('QuantizeLinear', [attention, graph.reshape(scale, [-1])], { axis: 0 });
    return graph.op('ms.MatMulIntegerToFloat', [levels, valueLevels[head], scale, step, '', otherZero]);
  });
  const joined = graph.reshape(graph.concat(mixed, 0), [1, heads, -1, size]);
  return joinHeads(graph, graph.op('Add', [graph.op('Mul', [joined, values.largest]), v.mean]));
}
