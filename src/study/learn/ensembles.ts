import type { Tree } from '../../core/detect/classifiers';
import { sigmoid } from '../../core/detect/statistics';
import { range, seededRandom } from '../../core/math';
import type { Point } from './data';
import { binFeatures, growTree } from './tree';

/** Draws the square root of the features' number, without replacement. */
function featureSampler(total: number, random: () => number): () => number[] {
  const features = range(total);
  const count = Math.max(1, Math.floor(Math.sqrt(total)));
  return () => {
    for (let i = 0; i < count; i++) {
      const j = i + Math.floor(random() * (total - i));
      [features[i], features[j]] = [features[j], features[i]];
    }
    return features.slice(0, count);
  };
}

/**
 * Gradient-boosted trees with XGBoost's objective, whose sum is log-odds. The first is a leaf with the base rate.
 * Each split draws from a sample of the features, as with `colsample_bynode`, which is faster and no less accurate here.
 */
export function fitBoosted(
  points: Point[],
  { depth, rate, trees: count }: { depth: number; rate: number; trees: number },
) {
  const data = binFeatures(points);
  const invented = points.filter((point) => point.invented).length;
  const base = Math.log((invented + 0.5) / (points.length - invented + 0.5));
  const logits = new Float64Array(points.length).fill(base);
  const [gradient, hessian] = [new Float64Array(points.length), new Float64Array(points.length)];
  /** Each feature's total gain. */
  const gains = new Float64Array(data.bins.length);
  const growth = {
    gradient,
    hessian,
    depth,
    rate,
    penalty: 1,
    features: featureSampler(gains.length, seededRandom(1)),
    onLeaf: (rows: Int32Array, value: number) => rows.forEach((row) => (logits[row] += value)),
    onSplit: (feature: number, gain: number) => (gains[feature] += gain),
  };

  const rows = Int32Array.from(points.keys());
  const trees: Tree[] = [base];
  while (trees.length <= count) {
    for (let row = 0; row < points.length; row++) {
      const risk = sigmoid(logits[row]);
      gradient[row] = risk - Number(points[row].invented);
      hessian[row] = risk * (1 - risk);
    }
    trees.push(growTree(data, rows, growth));
  }
  return { trees, gains };
}

/** A random forest. Each tree gives a probability. */
export function fitForest(points: Point[], { depth, trees }: { depth: number; trees: number }): Tree[] {
  const data = binFeatures(points);
  const random = seededRandom(1);
  const growth = {
    gradient: Float64Array.from(points, ({ invented }) => (invented ? -1 : 0)),
    hessian: new Float64Array(points.length).fill(1),
    depth,
    rate: 1,
    penalty: 0,
    features: featureSampler(data.bins.length, random),
  };
  const bootstrap = () => new Int32Array(points.length).map(() => random() * points.length);
  return range(trees).map(() => growTree(data, bootstrap(), growth));
}
