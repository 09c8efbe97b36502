// One histogram tree with XGBoost's gain. With squared error and no penalty, that gain is Gini's, so forests use it too.
import type { Tree } from '../../core/detect/classifiers';
import { range } from '../../core/math';
import type { Point } from './data';

const BINS = 64;

export interface Binned {
  /** [features][rows] */
  bins: Uint8Array[];
  /** [features][bins − 1]: the largest value of each bin. */
  cuts: number[][];
}

export function binFeatures(points: Point[]): Binned {
  const columns = range(points[0].x.length).map((feature) => Float32Array.from(points, ({ x }) => x[feature]));
  const cuts = columns.map((column) => {
    const sorted = column.toSorted();
    return [...new Set(range(BINS - 1, 1).map((bin) => sorted[Math.floor((bin * sorted.length) / BINS)]))];
  });
  const bins = columns.map((column, feature) =>
    Uint8Array.from(
      column,
      (value) => (cuts[feature].findIndex((cut) => value <= cut) + 1 || cuts[feature].length + 1) - 1,
    ),
  );
  return { bins, cuts };
}

export interface Growth {
  /** The loss's first and second derivatives at each row. */
  gradient: Float64Array;
  hessian: Float64Array;
  depth: number;
  /** XGBoost's lambda. */
  penalty: number;
  /** Scales the leaves. */
  rate: number;
  /** The features that a split may use; asked again at every node. */
  features: () => number[];
  /** Told of each leaf's rows and value, and of each split's gain. */
  onLeaf?: (rows: Int32Array, value: number) => void;
  onSplit?: (feature: number, gain: number) => void;
}

const histogram = new Float64Array(2 * BINS);

function bestSplit({ bins, cuts }: Binned, rows: Int32Array, growth: Growth, slope: number, weight: number) {
  const { gradient, hessian, penalty } = growth;
  const unsplit = slope ** 2 / (weight + penalty);
  const best = { gain: 1e-6, feature: -1, bin: 0 };
  for (const feature of growth.features()) {
    const column = bins[feature];
    histogram.fill(0);
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      histogram[2 * column[row]] += gradient[row];
      histogram[2 * column[row] + 1] += hessian[row];
    }
    let lowSlope = 0;
    let lowWeight = 0;
    for (let bin = 0; bin < cuts[feature].length; bin++) {
      lowSlope += histogram[2 * bin];
      lowWeight += histogram[2 * bin + 1];
      // Each side needs a weight of 1, XGBoost's min_child_weight.
      if (histogram[2 * bin + 1] === 0 || lowWeight < 1 || weight - lowWeight < 1) continue;
      const gain =
        lowSlope ** 2 / (lowWeight + penalty) + (slope - lowSlope) ** 2 / (weight - lowWeight + penalty) - unsplit;
      if (gain > best.gain) [best.gain, best.feature, best.bin] = [gain, feature, bin];
    }
  }
  return best.feature < 0 ? undefined : best;
}

/** Reorders `rows`. */
export function growTree(data: Binned, rows: Int32Array, growth: Growth, depth = 0): Tree {
  let slope = 0;
  let weight = 0;
  for (let i = 0; i < rows.length; i++) {
    slope += growth.gradient[rows[i]];
    weight += growth.hessian[rows[i]];
  }
  const isPure = rows.every((row) => growth.gradient[row] === growth.gradient[rows[0]]);
  const split = depth < growth.depth && weight >= 2 && !isPure && bestSplit(data, rows, growth, slope, weight);
  if (!split) {
    const value = (-growth.rate * slope) / (weight + growth.penalty);
    growth.onLeaf?.(rows, value);
    return value;
  }

  const { feature, bin, gain } = split;
  growth.onSplit?.(feature, gain);
  let low = 0;
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    if (data.bins[feature][row] > bin) continue;
    rows[i] = rows[low];
    rows[low++] = row;
  }
  const grow = (side: Int32Array) => growTree(data, side, growth, depth + 1);
  return [feature, data.cuts[feature][bin], grow(rows.subarray(0, low)), grow(rows.subarray(low))];
}
