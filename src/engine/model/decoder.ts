import { range } from '../../core/math';
import { cacheNames, updatedName, type DecoderSpec } from '../graph/decoder';
import { int64, type Feeds, type Session } from '../runtime/session';
import type { Cache, CacheRows } from './cache';

/** Added to the score of whatever a token may not see. */
export const MASKED = -1e30;

/** A number, or with 3-D positions an image token's time, row and column. */
export type Position = number | number[];

/** One token on its way into the decoder. */
export interface Input {
  embedding: Float32Array;
  position: Position;
  /** How many of the cache's rows it sees. */
  past: number;
  /** The tokens of the same step that it sees, itself included. */
  peers: number[];
}

/** What the decoder computed for the `count` tokens of one slot. */
export interface Activations {
  count: number;
  /** [L, S, d] */
  states: Float32Array;
  /** [L, H, S, D], or empty if they were not wanted. */
  queries: Float32Array;
}

export interface Step {
  activations: Activations;
  /** The tokens' keys and values. */
  rows: CacheRows;
}

export class Decoder {
  private readonly frequencies: Float32Array;

  constructor(
    private readonly session: Session,
    readonly spec: DecoderSpec,
    /** Whether the session keeps the cache on its device. */
    readonly resident: boolean,
  ) {
    const { ropeTheta, headSize } = spec;
    this.frequencies = Float32Array.from(
      range(headSize / 2),
      (i) => 1 / Math.fround(ropeTheta ** ((2 * i) / headSize)),
    );
  }

  /** Runs the same number of tokens for each slot of the cache, and writes their rows from `at[slot]` on. */
  async step(cache: Cache, inputs: Input[][], at: number[], wantQueries: boolean): Promise<Step[]> {
    const { spec } = this;
    const [slots, count] = [inputs.length, inputs[0].length];
    const feeds = { ...cache.feeds(), ...this.tokenFeeds(inputs), ...this.maskFeeds(inputs, cache.stride) };
    const outputs = this.resident
      ? await this.session.run({ ...feeds, places: this.places(at, count) })
      : await this.session.run(feeds, ['states', 'rows', ...(wantQueries ? ['queries'] : [])]);

    const names = cacheNames(spec);
    const arrays = names.map((_, i) => part(outputs.floats('rows'), i, names.length));
    const steps = inputs.map((_, slot): Step => {
      const own = (name: string) => ofSlot(outputs.floats(name), spec.layers.length, slot, slots);
      const queries = wantQueries ? own('queries') : new Float32Array();
      return { activations: { count, states: own('states'), queries }, rows: { arrays, slot, stride: count } };
    });
    for (const [slot, { rows }] of steps.entries()) cache.write(slot, at[slot], rows, count);
    if (this.resident) cache.keepOnDevice(names.map((name) => outputs.resident(updatedName(name))));
    return steps;
  }

  private tokenFeeds(inputs: Input[][]): Feeds {
    const { hiddenSize, deepLayers = 0, ropeAxes = [] } = this.spec;
    const tokens = inputs.flat();
    const [width, half] = [hiddenSize * (1 + deepLayers), this.frequencies.length];
    const embeddings = new Float32Array(tokens.length * width);
    const [cos, sin] = [new Float32Array(tokens.length * half), new Float32Array(tokens.length * half)];
    for (const [token, { embedding, position }] of tokens.entries()) {
      embeddings.set(embedding, token * width);
      for (let i = 0; i < half; i++) {
        // PyTorch rounds the angle to float32, which shows at long positions.
        const angle = Math.fround(
          (typeof position === 'number' ? position : position[ropeAxes[i]]) * this.frequencies[i],
        );
        cos[token * half + i] = Math.cos(angle);
        sin[token * half + i] = Math.sin(angle);
      }
    }
    const feed = (data: Float32Array) => ({
      data,
      shape: [inputs.length, inputs[0].length, data.length / tokens.length],
    });
    return { embeddings: feed(embeddings), cos: feed(cos), sin: feed(sin) };
  }

  private maskFeeds(inputs: Input[][], stride: number): Feeds {
    const [count, groups] = [inputs[0].length, this.spec.keyValueHeads];
    const width = count + stride;
    const mask = new Float32Array(inputs.length * groups * count * width).fill(MASKED);
    let start = 0;
    for (const tokens of inputs) {
      for (let group = 0; group < groups; group++) {
        for (const { past, peers } of tokens) {
          for (const peer of peers) mask[start + peer] = 0;
          mask.fill(0, start + count, start + count + past);
          start += width;
        }
      }
    }
    return { mask: { data: mask, shape: [inputs.length * groups, 1, count, width] }, cut: int64([count, stride]) };
  }

  private places(at: number[], count: number) {
    const heads = range(this.spec.keyValueHeads);
    const places = at.flatMap((first, slot) =>
      heads.flatMap((head) => range(count, first).flatMap((row) => [slot * heads.length + head, 0, row])),
    );
    return int64(places, [at.length, heads.length, count, 3]);
  }
}

/** One of `count` equal parts. */
export function part(values: Float32Array, index: number, count: number): Float32Array {
  return values.subarray((index * values.length) / count, ((index + 1) * values.length) / count);
}

/** From [layers, slots, …]. It is a copy if there are several, so that a long answer does not keep the others' alive. */
function ofSlot(values: Float32Array, layers: number, slot: number, slots: number): Float32Array {
  if (slots === 1) return values;
  const own = new Float32Array(values.length / slots);
  for (let layer = 0; layer < layers; layer++)
    own.set(part(values, layer * slots + slot, layers * slots), (layer * own.length) / layers);
  return own;
}
