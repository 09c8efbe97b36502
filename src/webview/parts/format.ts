export const count = (value: number) => value.toLocaleString('en');

export const seconds = (ms: number) => `${(ms / 1000).toFixed(ms < 9950 ? 1 : 0)} s`;

export const size = (bytes: number) =>
  bytes < 1e9 ? `${Math.round(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;

export const decimal = (value: number) => (Number.isFinite(value) ? value.toFixed(2).replace('-', '−') : '–');

/** Two significant digits, for shares of attention that are often far below 1%. */
export const finePercent = (share: number) => `${Number((100 * share).toPrecision(2))}%`.replace('-', '−');

export const signed = (value: number, format: (value: number) => string) =>
  `${value < 0 ? '−' : '+'}${format(Math.abs(value))}`;

export const modelName = (id: string) => id.split(/[\\/]/).findLast(Boolean) ?? id;

/** A token's text, with something to see even if it is white space or a part of a character. */
export function visible(text: string): string {
  return text.trim() || text.replaceAll('\n', '↵').replace(/\s/g, '␣') || '…';
}
