import { scoresOf } from './attention';
import type { DecoderSpec } from './decoder';
import type { Graph } from './graph';

/** Keeps the log of an attention of zero finite. */
const FLOOR = 1e-12;

/**
 * One layer's attention and cosines for R rows, from what decoding left behind. It has no weights.
 *
 *     in   queries [KV, H/KV, R, D], keys [KV, 1, T, D], mask [R, T], states [R, d], patches [N, d]
 *     out  attention [1, R × T], averaged over the heads, and cosines [R, N]
 *
 * By head, it also takes isPatch [T, 1], and gives logAttention [H, R, T] with two sums over the patches, both [H, R]:
 * mass, of the attention, and weightedLog, of the attention times its log.
 */
export function buildSignals(graph: Graph, { heads, headSize }: DecoderSpec, byHead: boolean): void {
  const [scores] = scoresOf(graph, graph.input('queries'), [graph.input('keys')], headSize);
  const attention = graph.op('Softmax', [graph.op('Add', [scores, graph.input('mask')])], { axis: -1 });
  // ReduceSum, and a product whose first factor is not transposed, would round differently on another number of threads.
  const evenly = graph.constant('evenly', 'float32', [1, heads], () => new Float32Array(heads).fill(1 / heads));
  graph.output('attention', graph.op('MatMul', [evenly, graph.reshape(attention, [heads, -1])]));
  const [states, patches] = ['states', 'patches'].map((name) =>
    graph.op('LpNormalization', [graph.input(name)], { axis: -1 }),
  );
  graph.output('cosines', graph.op('Gemm', [graph.transpose(states, [1, 0]), patches], { transA: 1, transB: 1 }));

  if (!byHead) return;
  const isPatch = graph.input('isPatch');
  const logAttention = graph.op('Log', [graph.op('Add', [attention, graph.scalar(FLOOR)])]);
  graph.output('logAttention', logAttention);
  graph.output('mass', graph.op('MatMul', [attention, isPatch]));
  graph.output('weightedLog', graph.op('MatMul', [graph.op('Mul', [attention, logAttention]), isPatch]));
}
