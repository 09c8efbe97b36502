import { deviation } from '../../core/detect/statistics';
import { mean, range, seededRandom } from '../../core/math';
import { seedOf } from '../hash';

/** One labelled row. Rows with the same `image` never lie on both sides of a split. */
export interface Point {
  x: Float32Array;
  invented: boolean;
  image: string;
}

/** From features to a score. Higher is riskier. */
export type Scorer = (x: Float32Array) => number;

export function shuffled<T>(items: T[], random: () => number): T[] {
  const copy = [...items];
  for (let i = copy.length - 1; i > 0; i--) {
    const j = Math.floor(random() * (i + 1));
    [copy[i], copy[j]] = [copy[j], copy[i]];
  }
  return copy;
}

type Splittable = Pick<Point, 'invented' | 'image'>;

/** Splits by image, and deals the images with invented objects out evenly. The rows' order does not matter. */
export function folds<T extends Splittable>(rows: T[], count = 5): { train: T[]; test: T[] }[] {
  const withInvented = new Set(rows.filter((row) => row.invented).map((row) => row.image));
  const images = [...new Set(rows.map((row) => row.image))].sort();
  const order = shuffled(images, seededRandom(seedOf(images.join())));
  order.sort((a, b) => Number(withInvented.has(a)) - Number(withInvented.has(b)));
  const foldOf = new Map(order.map((image, i) => [image, i % count]));
  return range(count).map((fold) => ({
    train: rows.filter((row) => foldOf.get(row.image) !== fold),
    test: rows.filter((row) => foldOf.get(row.image) === fold),
  }));
}

/** Gives every feature mean 0 and deviation 1. A constant feature becomes 0. */
export function standardiser(points: Point[]) {
  const column = new Float32Array(points.length);
  const [centre, scale] = [new Float64Array(points[0].x.length), new Float64Array(points[0].x.length)];
  for (let feature = 0; feature < centre.length; feature++) {
    for (let row = 0; row < column.length; row++) column[row] = points[row].x[feature];
    const spread = deviation(column);
    [centre[feature], scale[feature]] = [mean(column), spread > 1e-7 ? 1 / spread : 0];
  }
  const apply = (x: Float32Array) => {
    const standard = new Float32Array(x.length);
    for (let i = 0; i < x.length; i++) standard[i] = (x[i] - centre[i]) * scale[i];
    return standard;
  };
  return { centre, scale, apply };
}
