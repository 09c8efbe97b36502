import { patchCount } from '../grounding/patches';
import type { RunImage } from './run';

/** Shares each patch's mass among the patches of another grid, by how much of it they cover. */
export function regrid(map: Float32Array, from: RunImage, to: RunImage): Float32Array {
  const edges = ({ seen, grid, width, height }: RunImage) => ({
    x: (col: number) => (seen.x + (seen.width * col) / grid.cols) / width,
    y: (row: number) => (seen.y + (seen.height * row) / grid.rows) / height,
  });
  const [source, target] = [edges(from), edges(to)];
  const overlaps = (axis: 'x' | 'y', count: 'cols' | 'rows') =>
    Array.from({ length: from.grid[count] }, (_, i) => {
      const [start, end] = [source[axis](i), source[axis](i + 1)];
      return Array.from({ length: to.grid[count] }, (_, index) => ({
        index,
        share: (Math.min(end, target[axis](index + 1)) - Math.max(start, target[axis](index))) / (end - start),
      })).filter(({ share }) => share > 0);
    });

  const [rows, cols] = [overlaps('y', 'rows'), overlaps('x', 'cols')];
  const result = new Float32Array(patchCount([to]));
  map.forEach((mass, patch) => {
    for (const row of rows[Math.floor(patch / from.grid.cols)])
      for (const col of cols[patch % from.grid.cols])
        result[row.index * to.grid.cols + col.index] += mass * row.share * col.share;
  });
  return result;
}
