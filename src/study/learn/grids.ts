// The paper's three classifiers, each tuned over the paper's grid on a fifth of the training images.
import { sumOfTrees } from '../../core/detect/classifiers';
import { argmax } from '../../core/math';
import { auroc } from '../metrics';
import { folds, type Point, type Scorer } from './data';
import { fitBoosted, fitForest } from './ensembles';
import { fitNetwork } from './network';

interface Candidate<T> {
  settings: T;
  score: Scorer;
}

/** The settings of the best candidate. An ensemble's first trees stand in for a smaller ensemble. */
function tune<T>(points: Point[], candidates: (train: Point[]) => Candidate<T>[]): T {
  const [{ train, test }] = folds(points);
  const tried = candidates(train);
  const quality = tried.map(({ score }) => auroc(test.map(({ x, invented }) => ({ score: score(x), invented }))));
  return tried[argmax(quality)].settings;
}

export function tunedBoosted(points: Point[]) {
  const grid = [4, 6, 8].flatMap((depth) => [0.1, 0.05].map((rate) => ({ depth, rate })));
  const settings = tune(points, (train) =>
    grid.flatMap((shape) => {
      const all = fitBoosted(train, { ...shape, trees: 500 }).trees;
      return [100, 200, 500].map((trees) => ({
        settings: { ...shape, trees },
        score: sumOfTrees.bind(null, all.slice(0, trees + 1)),
      }));
    }),
  );
  return fitBoosted(points, settings);
}

export function tunedForest(points: Point[]): Scorer {
  const settings = tune(points, (train) =>
    [10, 20, Infinity].flatMap((depth) => {
      const all = fitForest(train, { depth, trees: 600 });
      return [200, 400, 600].map((trees) => ({
        settings: { depth, trees },
        score: sumOfTrees.bind(null, all.slice(0, trees)),
      }));
    }),
  );
  const trees = fitForest(points, settings);
  return (x) => sumOfTrees(trees, x) / trees.length;
}

export function tunedNetwork(points: Point[]): Scorer {
  const grid = [64, 128, 256].flatMap((units) => [0.01, 0.001].map((rate) => ({ units, rate })));
  return fitNetwork(
    points,
    tune(points, (train) => grid.map((settings) => ({ settings, score: fitNetwork(train, settings) }))),
  );
}
