export const count = (value: number) => value.toLocaleString('en');

export const seconds = (ms: number) => `${(ms / 1000).toFixed(ms < 9950 ? 1 : 0)} s`;

export const decimal = (value: number) => (Number.isFinite(value) ? value.toFixed(2).replace('-', '−') : '–');

/** Two significant digits, for shares of attention that are often far below 1%. */
export const finePercent = (share: number) => `${Number((100 * share).toPrecision(2))}%`.replace('-', '−');

export const signed = (value: number, format: (value: number) => string) =>
  `${value < 0 ? '−' : '+'}${format(Math.abs(value))}`;

/** A token's text, with something to see even if it is white space or a part of a character. */
export function visible(text: string): string {
  return text.trim() || text.replaceAll('\n', '↵').replace(/\s/g, '␣') || '…';
}

export const points = (change: number) =>
  signed(change, (value) => `${(100 * value).toFixed(value < 0.0995 ? 1 : 0)} points`);

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 2 });

/** The words of a given answer can be one in millions, where every percentage would read as zero. */
export function likelihood(probability: number): string {
  if (probability >= 1e-3) return finePercent(probability);
  return probability > 1e-15 ? `1 in ${compact.format(1 / probability)}` : 'Almost 0';
}

/** Small probabilities change by a factor, and others by points. */
export function likelihoodChange(before: number, after: number): string {
  if (Math.max(before, after) >= 0.05) return points(after - before);
  const factor = Math.max(after / before, before / after);
  return factor >= 1.05 ? `${compact.format(factor)}× ${after > before ? 'more' : 'less'} likely` : 'no change';
}
