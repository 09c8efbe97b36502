import { sum } from '../../core/math';

/** A tensor that is read only when asked, so that converting a model never holds more than one. */
export interface Weight {
  shape: number[];
  /** Rows `start` to `end` of the first axis, as a new array. */
  read(start?: number, end?: number): Float32Array;
}

/** The parameters of a linear layer ([outputs, inputs]) or of a norm. */
export interface Module {
  weight: Weight;
  bias?: Weight;
}

export function sizeOf(shape: number[]): number {
  return shape.reduce((size, axis) => size * axis, 1);
}

export function rowsOf(weight: Weight, first: number, count: number): Weight {
  return {
    shape: [count, ...weight.shape.slice(1)],
    read: (start = 0, end = count) => weight.read(first + start, first + end),
  };
}

/** The queries, keys and values of a tensor that holds all three. */
export function thirds(weight: Weight): Weight[] {
  const count = weight.shape[0] / 3;
  return [0, 1, 2].map((part) => rowsOf(weight, part * count, count));
}

/** The weights one after another along their first axis. */
export function stack(weights: Weight[]): Weight {
  const shape = [sum(weights.map((weight) => weight.shape[0])), ...weights[0].shape.slice(1)];
  const width = sizeOf(shape.slice(1));
  return {
    shape,
    read(start = 0, end = shape[0]) {
      const values = new Float32Array((end - start) * width);
      let first = 0;
      for (const weight of weights) {
        const [from, to] = [Math.max(start, first), Math.min(end, first + weight.shape[0])];
        if (from < to) values.set(weight.read(from - first, to - first), (from - start) * width);
        first += weight.shape[0];
      }
      return values;
    },
  };
}

/** Linear layers with one input, as one layer with all their outputs. */
export function fuse(modules: Module[]): Module {
  const biases = modules.flatMap(({ bias }) => bias ?? []);
  return { weight: stack(modules.map(({ weight }) => weight)), bias: biases.length ? stack(biases) : undefined };
}
