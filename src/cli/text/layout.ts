import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import { colours } from '../output';

const WIDEST = 100;

/** On a terminal, wrapped to fit. In a pipe lines stay whole, so that they can be searched. */
export function indented(text: string, indent = 2): string {
  const width = Math.max(20, Math.min(WIDEST, process.stdout.columns || WIDEST) - indent);
  const lines = (process.stdout.isTTY ? wrapAnsi(text, width, { hard: true }) : text).split('\n');
  return lines.map((line) => line && ' '.repeat(indent) + line).join('\n');
}

/** The lines of a table under a dim header. The columns in `numeric` are aligned right. */
export function table(header: string[], rows: string[][], numeric: number[] = []): string[] {
  const all = [header.map(colours.dim), ...rows];
  const widths = header.map((_, column) => all.reduce((most, row) => Math.max(most, stringWidth(row[column])), 0));
  const padded = (cell: string, column: number) => {
    const gap = ' '.repeat(widths[column] - stringWidth(cell));
    return numeric.includes(column) ? gap + cell : cell + gap;
  };
  return all.map((row) => `  ${row.map(padded).join('  ')}`.trimEnd());
}

const BAR_WIDTH = 10;

/** `share` is from 0 to 1. */
export function bar(share: number, paint: (text: string) => string = String): string {
  const filled = Math.round(share * BAR_WIDTH);
  return paint('■'.repeat(filled)) + colours.dim('·'.repeat(BAR_WIDTH - filled));
}

export const facts = (...parts: (string | false | undefined)[]) => colours.dim(parts.filter(Boolean).join(' · '));

/** Two significant digits, as a word's probability often falls by orders of magnitude. */
export function probability(value: number): string {
  return value > 0 && value < 1e-5 ? '<0.001%' : `${Number((100 * value).toPrecision(2))}%`;
}
