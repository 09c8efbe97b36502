import type { DecoderSpec } from './decoder';
import type { Graph, Value } from './graph';
import { linear } from './linear';
import { rmsNorm } from './norms';

/** How many of the likeliest tokens a prediction lists. */
export const CANDIDATES = 8;

/** WebGPU has no LogSoftmax. */
function logSoftmax(graph: Graph, x: Value): Value {
  if (!graph.target.gpu) return graph.op('LogSoftmax', [x], { axis: -1 });
  const less = (y: Value, reduction: string) => graph.op('Sub', [y, graph.op(reduction, [y, graph.ints([-1])])]);
  return less(less(x, 'ReduceMax'), 'ReduceLogSumExp');
}

/**
 * The output head, apart from the decoder so that any layer's states can be read through it.
 *
 *     in   states [1, R, d]; normed [], whether they have passed the final norm; picks [N], token ids; ranked = [K]
 *     out  picked [1, R, N], the log-probabilities of the picks, and logits [1, R, V]
 *          for the first K rows: topLogprobs and topIds [1, K, CANDIDATES], and entropy [1, K, 1]
 */
export function buildHead(graph: Graph, spec: DecoderSpec): void {
  const states = graph.input('states');
  const normed = graph.op('Where', [
    graph.input('normed', 'bool'),
    states,
    rmsNorm(graph, states, spec.finalNorm, spec.epsilon),
  ]);
  const logits = linear(graph, normed, spec.head);
  const logprobs = logSoftmax(graph, logits);
  graph.output('picked', graph.op('Gather', [logprobs, graph.input('picks', 'int64')], { axis: 2 }));

  const ranked = graph.input('ranked', 'int64');
  const rankedLogprobs = graph.op('Slice', [logprobs, graph.ints([0]), ranked, graph.ints([1])]);
  const [topLogprobs, topIds] = graph.ops('TopK', [rankedLogprobs, graph.ints([CANDIDATES])], { axis: -1 }, 2);
  const weighted = graph.op('Mul', [graph.op('Exp', [rankedLogprobs]), rankedLogprobs]);
  graph.output('logits', logits);
  graph.output('topLogprobs', topLogprobs);
  graph.output('topIds', topIds, 'int64');
  graph.output('entropy', graph.op('Neg', [graph.op('ReduceSum', [weighted, graph.ints([-1])])]));
}
