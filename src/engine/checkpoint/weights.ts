import { createHash } from 'node:crypto';
import { InputError } from '../../core/errors';
import type { Module, Weight } from './weight';

/** A checkpoint's tensors, with a record of those that the model took. */
export class Weights {
  private readonly taken = new Map<string, Weight>();

  constructor(
    private readonly folder: string,
    private readonly tensors: Map<string, Weight>,
  ) {}

  has(name: string): boolean {
    return this.tensors.has(name);
  }

  get(name: string): Weight {
    const weight = this.tensors.get(name);
    if (!weight) throw new InputError(`${this.folder}: the checkpoint has no tensor ${name}`);
    this.taken.set(name, weight);
    return weight;
  }

  /** `name.weight`, with `name.bias` if there is one. */
  module(name: string): Module {
    return {
      weight: this.get(`${name}.weight`),
      bias: this.has(`${name}.bias`) ? this.get(`${name}.bias`) : undefined,
    };
  }

  /** A tensor that nothing took means a feature that we would silently leave out. */
  checkAllTaken(): void {
    const left = [...this.tensors.keys()].filter((name) => !this.taken.has(name));
    if (left.length === 0) return;
    const others = left.length > 1 ? ` and ${left.length - 1} more` : '';
    throw new InputError(`${this.folder}: Patchlight does not know what to do with the tensor ${left[0]}${others}`);
  }

  /** Hashes the first row of every tensor: it ignores file names, sharding and the stored type, but any tuning shows. */
  fingerprint(): string {
    const hash = createHash('sha256');
    for (const name of [...this.taken.keys()].sort()) hash.update(this.get(name).read(0, 1));
    return hash.digest('hex').slice(0, 16);
  }
}
