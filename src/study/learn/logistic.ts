import type { Linear } from '../../core/detect/classifiers';
import { dot, sigmoid } from '../../core/detect/statistics';
import { standardiser, type Point } from './data';
import { minimise } from './minimise';

/**
 * L2 logistic regression on standardised features, with `inverseStrength` as scikit-learn's C.
 * The result takes the features as they are, and gives log-odds.
 */
export function fitLogistic(points: Point[], inverseStrength = Math.min(1, 3 / points[0].x.length)): Linear {
  const { centre, scale, apply } = standardiser(points);
  const rows = points.map(({ x }) => apply(x));
  const size = centre.length;

  const fitted = minimise((weights, gradient) => {
    let loss = 0;
    for (let row = 0; row < rows.length; row++) {
      const x = rows[row];
      let logit = weights[size];
      for (let i = 0; i < size; i++) logit += weights[i] * x[i];
      const target = Number(points[row].invented);
      loss += Math.max(logit, 0) + Math.log1p(Math.exp(-Math.abs(logit))) - target * logit;
      const error = sigmoid(logit) - target;
      for (let i = 0; i < size; i++) gradient[i] += error * x[i];
      gradient[size] += error;
    }
    for (let i = 0; i < size; i++) {
      loss += weights[i] ** 2 / (2 * inverseStrength);
      gradient[i] += weights[i] / inverseStrength;
    }
    return loss;
  }, size + 1);

  const weights = Array.from(scale, (factor, i) => fitted[i] * factor);
  return { weights, bias: fitted[size] - dot(weights, centre) };
}
