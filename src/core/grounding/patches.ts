import type { Rectangle } from '../geometry';
import { sum } from '../math';
import type { ImageLayout } from '../run/run';

export type Patched = Pick<ImageLayout, 'grid' | 'seen'>;

/** P: the patches of every image's grid. */
export function patchCount(images: Patched[]): number {
  return sum(images.map(({ grid }) => grid.rows * grid.cols));
}

/** The image that a patch belongs to, and its place there in upright pixels. */
export function patchRectangle(images: Patched[], patch: number): Rectangle & { image: number } {
  let image = 0;
  while (patch >= patchCount([images[image]])) patch -= patchCount([images[image++]]);
  const { grid, seen } = images[image];
  const [width, height] = [seen.width / grid.cols, seen.height / grid.rows];
  return {
    image,
    x: seen.x + (patch % grid.cols) * width,
    y: seen.y + Math.floor(patch / grid.cols) * height,
    width,
    height,
  };
}
