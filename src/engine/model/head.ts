import { CANDIDATES } from '../graph/head';
import { int64, type Feed, type Session } from '../runtime/session';
import { part } from './decoder';

/** The distribution over the next token. */
export interface Prediction {
  /** Empty unless they were wanted. */
  logits: Float32Array;
  /** Without the logits, only of `topIds`. */
  logprob(id: number): number;
  /** The likeliest tokens, best first. */
  topIds: number[];
  /** In nats. */
  entropy: number;
}

/** Bounds the logits held at once, which are a vocabulary wide. */
const ROWS_AT_ONCE = 32;

async function inParts<T>(states: Float32Array[], read: (some: Float32Array[]) => Promise<T[]>): Promise<T[]> {
  const results: T[] = [];
  for (let first = 0; first < states.length; first += ROWS_AT_ONCE) {
    results.push(...(await read(states.slice(first, first + ROWS_AT_ONCE))));
  }
  return results;
}

function statesFeed(states: Float32Array[]): Feed {
  const width = states[0].length;
  const data = new Float32Array(states.length * width);
  for (const [row, state] of states.entries()) data.set(state, row * width);
  return { data, shape: [1, states.length, width] };
}

export class Head {
  constructor(private readonly session: Session) {}

  /** From the last layer's states. */
  predict(states: Float32Array[], wantLogits: boolean): Promise<Prediction[]> {
    return inParts(states, (some) => this.rank(some, wantLogits));
  }

  /** For each state, the log-probabilities of `ids`. States of any layer but the last are not `normed` yet. */
  read(states: Float32Array[], normed: boolean, ids: number[]): Promise<Float32Array[]> {
    const feeds = { normed: { data: [normed], shape: [] }, picks: int64(ids), ranked: int64([1]) };
    return inParts(states, async (some) => {
      const picked = (await this.session.run({ ...feeds, states: statesFeed(some) }, ['picked'])).floats('picked');
      return some.map((_, row) => picked.subarray(row * ids.length, (row + 1) * ids.length));
    });
  }

  private async rank(states: Float32Array[], wantLogits: boolean): Promise<Prediction[]> {
    const feeds = {
      states: statesFeed(states),
      normed: { data: [true], shape: [] },
      picks: int64([0]),
      ranked: int64([states.length]),
    };
    const outputs = await this.session.run(feeds, [
      'topIds',
      'topLogprobs',
      'entropy',
      ...(wantLogits ? ['logits'] : []),
    ]);
    const allTopIds = outputs.ints('topIds');
    return states.map((_, row) => {
      const logits = wantLogits ? part(outputs.floats('logits'), row, states.length) : new Float32Array();
      const topIds = allTopIds.slice(row * CANDIDATES, (row + 1) * CANDIDATES);
      const topLogprobs = part(outputs.floats('topLogprobs'), row, states.length);
      return {
        logits,
        logprob: (id) => topLogprobs[topIds.indexOf(id)] ?? topLogprobs[0] + logits[id] - logits[topIds[0]],
        topIds,
        entropy: outputs.floats('entropy')[row],
      };
    });
  }
}
