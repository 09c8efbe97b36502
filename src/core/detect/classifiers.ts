// Trained classifiers as plain data, and their scores.
import { dot } from './statistics';

export interface Linear {
  weights: number[];
  bias: number;
}

/** A leaf's value, or a split whose `low` side takes the values up to the cut. */
export type Tree = number | [feature: number, cut: number, low: Tree, high: Tree];

export function linearScore({ weights, bias }: Linear, x: ArrayLike<number>): number {
  return bias + dot(weights, x);
}

export function sumOfTrees(trees: Tree[], x: Float32Array): number {
  let total = 0;
  for (let node of trees) {
    while (typeof node !== 'number') node = x[node[0]] <= node[1] ? node[2] : node[3];
    total += node;
  }
  return total;
}
