import { MASKED } from './decoder';
import type { Model } from './model';
import type { Row, Sequence } from './sequence';

/** One row at one layer. */
export interface Signals {
  /** [T]: the head-mean attention on every position. */
  everywhere: Float32Array;
  /** [P]: the same on the patches. */
  attention: Float32Array;
  /** [P] */
  similarity: Float32Array;
  /** Each head's part, if it was asked for: [H], [H] and [H, P], as in `RowView`. */
  heads?: { mass: Float32Array; entropy: Float32Array; logAttention: Float32Array };
}

/** Bounds the attention values, over all heads, that one call holds. */
const MAX_SCORES = 2 ** 20;

function gather(
  values: Float32Array,
  start: number,
  indices: Int32Array,
  target = new Float32Array(indices.length),
  at = 0,
) {
  for (let i = 0; i < indices.length; i++) target[at + i] = values[start + indices[i]];
  return target;
}

/** Row `from` of `source` to row `to` of `target`. */
function copy(source: Float32Array, from: number, target: Float32Array, to: number, width: number): void {
  target.set(source.subarray(from * width, (from + 1) * width), to * width);
}

function maskOf(rows: Row[], stride: number): Float32Array {
  const mask = new Float32Array(rows.length * stride).fill(MASKED);
  for (const [i, { past, peers }] of rows.entries()) {
    mask.fill(0, i * stride, i * stride + past);
    for (const peer of peers) mask[i * stride + peer] = 0;
  }
  return mask;
}

/** Calls `visit` for every row and layer. It may not keep `everywhere`, which is a view of a larger array. */
export async function readSignals(
  model: Model,
  sequence: Sequence,
  rows: Row[],
  { byHead, signal }: { byHead: boolean; signal: AbortSignal },
  visit: (row: number, layer: number, signals: Signals) => void,
): Promise<void> {
  const { layers, heads, keyValueHeads, headSize, hiddenSize } = model.decoder.spec;
  const { cache, prompt } = sequence;
  const { stride } = cache;
  const slots = prompt.slotPositions.length;
  const gridSlots = Int32Array.from(prompt.gridSlots);
  const gridPositions = gridSlots.map((slot) => prompt.slotPositions[slot]);
  const isPatch = new Float32Array(stride);
  for (const position of prompt.slotPositions) isPatch[position] = 1;

  const rowsAtOnce = Math.max(16, Math.floor(MAX_SCORES / (heads * stride)));
  for (let first = 0; first < rows.length; first += rowsAtOnce) {
    const some = rows.slice(first, first + rowsAtOnce);
    const count = some.length;
    const mask = maskOf(some, stride);
    const [states, queries] = [new Float32Array(count * hiddenSize), new Float32Array(heads * count * headSize)];

    for (const layer of layers.keys()) {
      signal.throwIfAborted();
      for (const [i, { activations, index }] of some.entries()) {
        copy(activations.states, layer * activations.count + index, states, i, hiddenSize);
        for (let head = 0; head < heads; head++) {
          const from = (layer * heads + head) * activations.count + index;
          copy(activations.queries, from, queries, head * count + i, headSize);
        }
      }
      const outputs = await (byHead ? model.signals.byHead : model.signals.mean).run({
        queries: { data: queries, shape: [keyValueHeads, heads / keyValueHeads, count, headSize] },
        keys: cache.feed(layer),
        mask: { data: mask, shape: [count, stride] },
        states: { data: states, shape: [count, hiddenSize] },
        patches: { data: sequence.patches[layer], shape: [slots, hiddenSize] },
        ...(byHead && { isPatch: { data: isPatch, shape: [stride, 1] } }),
      });

      const headsOf = (i: number) => {
        const [mass, entropy] = [new Float32Array(heads), new Float32Array(heads)];
        const logAttention = new Float32Array(heads * gridSlots.length);
        for (let head = 0, at = i; head < heads; head++, at += count) {
          mass[head] = Math.max(outputs.floats('mass')[at], 1e-12);
          entropy[head] =
            Math.max(0, Math.log(mass[head]) - outputs.floats('weightedLog')[at] / mass[head]) /
            Math.log(Math.max(2, slots));
          gather(outputs.floats('logAttention'), at * stride, gridPositions, logAttention, head * gridSlots.length);
        }
        return { mass, entropy, logAttention };
      };
      for (let i = 0; i < count; i++) {
        const everywhere = outputs.floats('attention').subarray(i * stride, (i + 1) * stride);
        visit(first + i, layer, {
          everywhere,
          attention: gather(everywhere, 0, gridPositions),
          similarity: gather(outputs.floats('cosines'), i * slots, gridSlots),
          heads: byHead ? headsOf(i) : undefined,
        });
      }
    }
  }
}
