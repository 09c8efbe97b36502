import { patchCount, patchRectangle, type Patched } from '../grounding/patches';
import { argmax, range, sum } from '../math';

/**
 * A map's peak in upright pixels: the centre of mass of its best patch and that patch's neighbours.
 * A small object often holds no patch's centre.
 */
export function peakOf(map: Float32Array, images: Patched[]): { image: number; x: number; y: number } {
  const best = argmax(map);
  const { image, x, y, width, height } = patchRectangle(images, best);
  const { rows, cols } = images[image].grid;
  const place = best - patchCount(images.slice(0, image));
  const isWithin = (value: number, limit: number) => value >= 0 && value < limit;
  const near = range(9)
    .map((i) => ({ across: (i % 3) - 1, down: Math.floor(i / 3) - 1 }))
    .filter(
      ({ across, down }) => isWithin((place % cols) + across, cols) && isWithin(Math.floor(place / cols) + down, rows),
    );
  const masses = near.map(({ across, down }) => map[best + down * cols + across]);
  const shift = (axis: 'across' | 'down') =>
    sum(near.map((offset, i) => offset[axis] * masses[i])) / (sum(masses) || 1);
  return { image, x: x + width * (0.5 + shift('across')), y: y + height * (0.5 + shift('down')) };
}
