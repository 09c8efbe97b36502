import { setImmediate } from 'node:timers/promises';
import { Cache } from './cache';
import type { Prediction } from './head';
import type { Model } from './model';
import type { Row, Sequence } from './sequence';

export interface Decoded {
  row: Row;
  prediction: Prediction;
}

interface Waiting {
  id: number;
  wantsLogits: boolean;
  resolve: (decoded: Decoded) => void;
  reject: (error: unknown) => void;
}

/**
 * Decodes one token for every sequence that is waiting, in one step. A step's time goes on reading the weights, so
 * the others come almost free. Each sequence gets exactly the numbers that it would get alone.
 */
export class Batch {
  private waiting = new Map<Sequence, Waiting>();
  /** A copy of the members' caches, side by side, while there are several. */
  private joint?: { cache: Cache; members: Sequence[] };

  /** `inTurn` runs a task when nothing else is using the model. */
  constructor(
    private readonly model: Pick<Model, 'decoder' | 'head'>,
    private readonly inTurn: (task: () => Promise<void>) => Promise<void>,
  ) {}

  next(sequence: Sequence, id: number, wantsLogits: boolean): Promise<Decoded> {
    return new Promise((resolve, reject) => {
      this.waiting.set(sequence, { id, wantsLogits, resolve, reject });
      if (this.waiting.size === 1) void this.inTurn(() => this.serve());
    });
  }

  private async serve(): Promise<void> {
    // Lets every sequence of the last step ask again.
    await setImmediate();
    const served = this.waiting;
    this.waiting = new Map();
    try {
      const rows = await this.step(served);
      const predictions = await this.model.head.predict(
        [...rows.values()].map(({ output }) => output),
        [...served.values()].some(({ wantsLogits }) => wantsLogits),
      );
      [...rows].forEach(([sequence, row], i) => served.get(sequence)!.resolve({ row, prediction: predictions[i] }));
    } catch (error) {
      for (const { reject } of served.values()) reject(error);
    }
  }

  private async step(served: Map<Sequence, Waiting>): Promise<Map<Sequence, Row>> {
    if (served.size === 1) {
      const [[sequence, { id }]] = served;
      if (this.joint) this.joint.members = [];
      return new Map([[sequence, (await sequence.extend([id]))[0]]]);
    }
    const { cache, members } = this.seat([...served.keys()]);
    const inputs = members.map((sequence) => sequence.inputsFor([served.get(sequence)!.id]));
    const steps = await this.model.decoder.step(
      cache,
      inputs,
      members.map(({ length }) => length),
      true,
    );
    return new Map(
      members.map((sequence, slot) => {
        sequence.reserve(1);
        sequence.cache.write(0, sequence.length, steps[slot].rows, 1);
        return [sequence, sequence.accept(steps[slot].activations)[0]];
      }),
    );
  }

  /** Gives each sequence a slot, and copies in only those that did not already sit there. */
  private seat(sequences: Sequence[]): { cache: Cache; members: Sequence[] } {
    const { spec, resident } = this.model.decoder;
    const { cache, members: before } = (this.joint ??= { cache: new Cache(spec, resident, 0), members: [] });
    const intact = cache.layOut(sequences.length, Math.max(...sequences.map(({ length }) => length)) + 1, 0);
    const seated = intact ? before.slice(0, sequences.length) : [];
    const standing = sequences.filter((sequence) => !seated.includes(sequence));
    this.joint.members = sequences.map((_, slot) => {
      if (sequences.includes(seated[slot])) return seated[slot];
      const sequence = standing.pop()!;
      cache.write(slot, 0, sequence.cache.rows(0), sequence.length);
      return sequence;
    });
    return this.joint;
  }
}
