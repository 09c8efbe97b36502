import { sigmoid } from '../../core/detect/statistics';
import { seededRandom } from '../../core/math';
import { shuffled, standardiser, type Point, type Scorer } from './data';

const BATCH = 64;
/** Training takes about this many steps, within a range of epochs. */
const STEPS = 600;
const [FEWEST_EPOCHS, MOST_EPOCHS] = [12, 45];
const WEIGHT_DECAY = 1e-3;

/** An MLP with one layer of ReLU units, on standardised features, trained by Adam. It scores in log-odds. */
export function fitNetwork(points: Point[], { units, rate }: { units: number; rate: number }): Scorer {
  const { apply } = standardiser(points);
  const rows = points.map(({ x, invented }) => ({ x: apply(x), target: Number(invented) }));
  const inputs = rows[0].x.length;
  const random = seededRandom(1);

  // Each unit has its input weights, its bias and its output weight. The output's bias comes last.
  const stride = inputs + 2;
  const weights = new Float64Array(units * stride + 1).map((_, i) => {
    const fan = units + (i % stride === inputs + 1 ? 1 : inputs);
    return (2 * random() - 1) * Math.sqrt(6 / fan);
  });
  const hidden = new Float64Array(units);

  function forward(x: Float32Array): number {
    let logit = weights[units * stride];
    for (let unit = 0, at = 0; unit < units; unit++, at += stride) {
      let total = weights[at + inputs];
      for (let i = 0; i < inputs; i++) total += weights[at + i] * x[i];
      hidden[unit] = Math.max(0, total);
      logit += hidden[unit] * weights[at + inputs + 1];
    }
    return logit;
  }

  const [gradient, momentum, variance] = [0, 0, 0].map(() => new Float64Array(weights.length));
  function backward(x: Float32Array, error: number): void {
    gradient[units * stride] += error;
    for (let unit = 0, at = 0; unit < units; unit++, at += stride) {
      if (hidden[unit] === 0) continue;
      const unitError = error * weights[at + inputs + 1];
      for (let i = 0; i < inputs; i++) gradient[at + i] += unitError * x[i];
      gradient[at + inputs] += unitError;
      gradient[at + inputs + 1] += error * hidden[unit];
    }
  }

  for (let epoch = 0, step = 0; epoch < FEWEST_EPOCHS || (step < STEPS && epoch < MOST_EPOCHS); epoch++) {
    const order = shuffled(rows, random);
    for (let start = 0; start < order.length; start += BATCH) {
      const batch = order.slice(start, start + BATCH);
      for (const { x, target } of batch) backward(x, (sigmoid(forward(x)) - target) / batch.length);
      const size = (rate * Math.sqrt(1 - 0.999 ** ++step)) / (1 - 0.9 ** step);
      for (let i = 0; i < weights.length; i++) {
        const slope = gradient[i] + WEIGHT_DECAY * weights[i];
        momentum[i] = 0.9 * momentum[i] + 0.1 * slope;
        variance[i] = 0.999 * variance[i] + 0.001 * slope * slope;
        weights[i] -= (size * momentum[i]) / (Math.sqrt(variance[i]) + 1e-8);
      }
      gradient.fill(0);
    }
  }
  return (x) => forward(apply(x));
}
