// Invented is the positive class.
import { quantile } from '../core/detect/statistics';
import { mean, range, seededRandom } from '../core/math';

export interface Scored {
  score: number;
  invented: boolean;
}

/** What flagging every score from `threshold` up catches. */
export interface Cut {
  threshold: number;
  hits: number;
  falseAlarms: number;
}

/** One for each distinct score, from the highest down. The last flags everything. */
export function cuts(rows: Scored[]): Cut[] {
  const sorted = rows.toSorted((a, b) => b.score - a.score);
  const found: Cut[] = [];
  let hits = 0;
  sorted.forEach(({ score, invented }, i) => {
    if (invented) hits++;
    if (sorted[i + 1]?.score !== score) found.push({ threshold: score, hits, falseAlarms: i + 1 - hits });
  });
  return found;
}

/** The chance that an invented mention outscores a real one, ties counting half. NaN unless there are both. */
export function auroc(rows: Scored[]): number {
  let [area, hits, falseAlarms] = [0, 0, 0];
  for (const cut of cuts(rows)) {
    area += ((cut.falseAlarms - falseAlarms) * (cut.hits + hits)) / 2;
    ({ hits, falseAlarms } = cut);
  }
  return area / (hits * falseAlarms);
}

/** Of yes-or-no decisions. */
export function confusion(rows: { said: boolean; truth: boolean }[]) {
  const count = (test: (row: (typeof rows)[number]) => boolean) => rows.filter(test).length;
  const [hits, said, truth] = [
    count((row) => row.said && row.truth),
    count((row) => row.said),
    count((row) => row.truth),
  ];
  const accuracy = count((row) => row.said === row.truth) / rows.length;
  return { accuracy, precision: hits / said, recall: hits / truth, f1: (2 * hits) / (said + truth) };
}

export function flagging(rows: Scored[], threshold: number) {
  return confusion(rows.map(({ score, invented }) => ({ said: score >= threshold, truth: invented })));
}

/** At the threshold that suits these rows best. */
export function bestF1(rows: Scored[]): number {
  const invented = rows.filter((row) => row.invented).length;
  return cuts(rows).reduce(
    (best, { hits, falseAlarms }) => Math.max(best, (2 * hits) / (hits + falseAlarms + invented)),
    0,
  );
}

export const shareOf = <T>(rows: T[], test: (row: T) => boolean) => mean(rows.map((row) => Number(test(row))));

/** The two-sided p-value of the Mann-Whitney test, by the normal approximation with a correction for ties. */
export function mannWhitney(rows: Scored[]): number {
  const all = cuts(rows);
  const { hits, falseAlarms } = all.at(-1) ?? { hits: 0, falseAlarms: 0 };
  const flagged = [0, ...all.map((cut) => cut.hits + cut.falseAlarms)];
  const ties = flagged
    .slice(1)
    .reduce((total, count, i) => total + (count - flagged[i]) ** 3 - (count - flagged[i]), 0);
  const n = rows.length;
  const variance = (n + 1 - ties / (n * (n - 1))) / (12 * hits * falseAlarms);
  return normalTails(Math.abs(auroc(rows) - 0.5) / Math.sqrt(variance));
}

/** The chance of a normal value beyond ±z, to 4 digits even far out, by Simpson's rule. */
function normalTails(z: number): number {
  const density = (x: number) => Math.exp((-x * x) / 2) / Math.sqrt(2 * Math.PI);
  const step = 0.005;
  let area = 0;
  for (let x = z; x < z + 10; x += 2 * step)
    area += (step / 3) * (density(x) + 4 * density(x + step) + density(x + 2 * step));
  return Number.isNaN(z) ? NaN : Math.min(1, 2 * area);
}

/** A figure with its 95% interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

const RESAMPLES = 400;

/**
 * A figure on the rows, and then on each resample of their images. The draws depend on the images alone, so figures
 * on the same images are paired. Rows keep their order, so sorted ones stay cheap to sort.
 */
export function bootstrap<T extends { image: string }>(rows: T[], measure: (rows: T[]) => number): number[] {
  const images = new Map([...new Set(rows.map(({ image }) => image))].sort().map((image, i) => [image, i]));
  const owners = rows.map(({ image }) => images.get(image)!);
  const random = seededRandom(1);
  const resample = () => {
    const draws = new Uint16Array(images.size);
    for (let i = 0; i < images.size; i++) draws[Math.floor(random() * images.size)]++;
    const drawn: T[] = [];
    rows.forEach((row, i) => {
      for (let copy = 0; copy < draws[owners[i]]; copy++) drawn.push(row);
    });
    return drawn;
  };
  return [measure(rows), ...range(RESAMPLES).map(() => measure(resample()))];
}

export function intervalOf([value, ...resampled]: number[]): Estimate {
  const finite = resampled.filter(Number.isFinite);
  return { value, low: quantile(finite, 0.025), high: quantile(finite, 0.975) };
}

export function estimate<T extends { image: string }>(rows: T[], measure: (rows: T[]) => number): Estimate {
  return intervalOf(bootstrap(rows, measure));
}

export function estimateShare<T extends { image: string }>(rows: T[], test: (row: T) => boolean): Estimate {
  return estimate(rows, (drawn) => shareOf(drawn, test));
}
