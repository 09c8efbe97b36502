import type { Module, Weight } from '../checkpoint/weight';
import { joinHeads, scoresOf, splitHeads } from './attention';
import type { Graph, Value } from './graph';
import { linear } from './linear';
import { mlp, type Mlp } from './mlp';
import { rmsNorm } from './norms';

export interface DecoderLayer {
  attentionNorm: Module;
  /** Queries, then keys, then values. */
  qkv: Module;
  /** RMS norms for each head of the queries, and of the keys. */
  headNorms?: Module[];
  output: Module;
  mlpNorm: Module;
  mlp: Mlp;
}

/** A Llama-style language model. */
export interface DecoderSpec {
  hiddenSize: number;
  heads: number;
  keyValueHeads: number;
  headSize: number;
  contextLength: number;
  epsilon: number;
  ropeTheta: number;
  /** With 3-D positions, the axis that each rotary frequency follows: 0 for time, 1 for the row, 2 for the column. */
  ropeAxes?: number[];
  /** An image token brings this many further embeddings, one to be added after each of the first layers. */
  deepLayers?: number;
  embedding: Weight;
  layers: DecoderLayer[];
  finalNorm: Module;
  head: Module;
}

/** The names of the cache's inputs: every layer's keys, then every layer's values. */
export function cacheNames({ layers }: DecoderSpec): string[] {
  return ['keys', 'values'].flatMap((kind) => layers.map((_, layer) => `${kind}.${layer}`));
}

/** On a GPU, the output that holds a cache input with the new rows written in. */
export const updatedName = (name: string) => `updated.${name}`;

/**
 * One graph for prefill and decoding: B sequences each take S new tokens, after a cache laid out for T.
 *
 *     in   embeddings [B, S, d × (1 + deepLayers)], cos and sin [B, S, D/2], the cache [B × KV, 1, T, D]
 *          mask [B × KV, 1, S, S + T], added to the scores, and cut = [S, T]
 *     out  states [L × B, S, d], queries [L × B, H, S, D], and the new rows of the cache [2L × B, KV, S, D]
 *
 * It returns no attention: the signals graph makes that from the queries, for many rows at once.
 * If `resident`, it also returns the updated cache, to be kept on the GPU.
 */
export function buildDecoder(graph: Graph, spec: DecoderSpec, resident: boolean): void {
  const { heads, keyValueHeads, headSize, epsilon, layers } = spec;
  const embeddings = graph.input('embeddings');
  const widths = new Array<number>(1 + (spec.deepLayers ?? 0)).fill(spec.hiddenSize);
  const [first, ...deep] = spec.deepLayers ? graph.split(embeddings, widths, 2) : [embeddings];
  let x = first;
  const angles = [graph.input('cos'), graph.input('sin')];
  const mask = graph.input('mask');
  const cut = graph.input('cut', 'int64');
  const cache = cacheNames(spec).map((name) => graph.input(name));

  /** The new tokens come first in each row, so that the cache's unused tail cannot change how a sum rounds. */
  function attend(queries: Value, keys: Value, values: Value, layer: number): Value {
    const byGroup = (x: Value, size: number) => graph.reshape(x, [-1, size, 0, 0]);
    const grouped = byGroup(queries, heads / keyValueHeads);
    const scores = graph.concat(scoresOf(graph, grouped, [byGroup(keys, 1), cache[layer]], headSize), 3);
    const attention = graph.op('Softmax', [graph.op('Add', [scores, mask])], { axis: -1 });
    const [onNew, onPast] = graph.ops('Split', [attention, cut], { axis: 3 }, 2);
    const mixed = graph.op('Add', [
      graph.op('MatMul', [onNew, byGroup(values, 1)]),
      graph.op('MatMul', [onPast, cache[layers.length + layer]]),
    ]);
    return joinHeads(graph, byGroup(mixed, heads));
  }

  function normHeads(queriesAndKeys: Value, norms: Module[] | undefined): Value {
    if (!norms) return queriesAndKeys;
    const parts = graph.split(queriesAndKeys, [heads, keyValueHeads], 1);
    return graph.concat(
      parts.map((part, i) => rmsNorm(graph, part, norms[i], epsilon)),
      1,
    );
  }

  const kept = layers.map((layer, index) => {
    if (deep[index - 1]) x = graph.op('Add', [x, deep[index - 1]]);
    const projected = linear(graph, rmsNorm(graph, x, layer.attentionNorm, epsilon), layer.qkv);
    const byHead = splitHeads(graph, projected, headSize);
    const [unturned, values] = graph.split(byHead, [heads + keyValueHeads, keyValueHeads], 1);
    const [queries, keys] = graph.split(
      graph.op('RotaryEmbedding', [normHeads(unturned, layer.headNorms), ...angles]),
      [heads, keyValueHeads],
      1,
    );
    const attended = attend(queries, keys, values, index);
    x = graph.op('Add', [x, linear(graph, attended, layer.output)]);
    x = graph.op('Add', [x, mlp(graph, rmsNorm(graph, x, layer.mlpNorm, epsilon), layer.mlp)]);
    if (index === layers.length - 1) x = rmsNorm(graph, x, spec.finalNorm, epsilon);
    return { states: x, queries, keys, values };
  });

  const rows = [...kept.map(({ keys }) => keys), ...kept.map(({ values }) => values)];
  graph.output(
    'states',
    graph.concat(
      kept.map(({ states }) => states),
      0,
    ),
  );
  graph.output(
    'queries',
    graph.concat(
      kept.map(({ queries }) => queries),
      0,
    ),
  );
  graph.output('rows', graph.concat(rows, 0));

  if (!resident) return;
  const places = graph.input('places', 'int64'); // [B, KV, S, 3]: where each new row goes in the cache
  cache.forEach((name, i) => graph.output(updatedName(name), graph.op('ScatterND', [name, places, rows[i]])));
}
