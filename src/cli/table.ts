import { colours, oneLine } from './output';

/** The first row is the heading. The first column is text, and the others are figures. */
export function table(rows: (string | number)[][]): string {
  const cells = rows.map((row) => row.map((cell) => oneLine(String(cell))));
  const widths = cells[0].map((_, column) => Math.max(...cells.map((row) => row[column].length)));
  const [heading, ...body] = cells.map((row) =>
    row.map((cell, column) => (column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column]))).join('  '),
  );
  return [colours.dim(heading), ...body].join('\n');
}
