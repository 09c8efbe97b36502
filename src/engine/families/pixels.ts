// What the families' preprocessing has in common.
import * as z from 'zod';
import type { Grid, Size } from '../../core/geometry';
import { range } from '../../core/math';
import type { CheckpointFiles } from '../checkpoint/files';
import { crop, type Picture } from '../image/picture';
import { resize } from '../image/resize';
import type { Feed } from '../runtime/session';
import type { Family, ImagePlan } from './family';

const rgb = z.array(z.number()).length(3);

/** Pillow's numbers for its filters. */
const FILTERS = { 1: 'lanczos', 2: 'bilinear', 3: 'bicubic' } as const;

export const PixelConfig = z.object({
  image_mean: rgb,
  image_std: rgb,
  rescale_factor: z.number().default(1 / 255),
  resample: z.literal([1, 2, 3]).transform((number) => FILTERS[number]),
  do_resize: z.literal(true).optional(),
  do_rescale: z.literal(true).optional(),
  do_normalize: z.literal(true).optional(),
});

/** transformers 5 nests the image settings in processor_config.json; before it, they had their own file. */
export function readImageConfig<T>(files: CheckpointFiles, schema: z.ZodType<T>): T {
  const nested = files.optionalJson('processor_config.json', z.object({ image_processor: schema.optional() }));
  return nested?.image_processor ?? files.json('preprocessor_config.json', schema);
}

/** Normalised pixels, [1, patches, 3 × side × side]: patches row by row, each as (channel, y, x). A remainder is dropped. */
export function patchFeed({ width, height, data }: Picture, side: number, config: z.infer<typeof PixelConfig>): Feed {
  const tables = range(3).map((channel) =>
    Float32Array.from(
      range(256),
      (value) => (value * config.rescale_factor - config.image_mean[channel]) / config.image_std[channel],
    ),
  );
  const [rows, cols] = [Math.floor(height / side), Math.floor(width / side)];
  const values = new Float32Array(rows * cols * 3 * side * side);
  let next = 0;
  for (let patch = 0; patch < rows * cols; patch++) {
    const corner = (Math.floor(patch / cols) * width + (patch % cols)) * side * 3;
    for (let channel = 0; channel < 3; channel++) {
      const table = tables[channel];
      for (let y = 0; y < side; y++) {
        for (let x = 0; x < side; x++) values[next++] = table[data[corner + (y * width + x) * 3 + channel]];
      }
    }
  }
  return { data: values, shape: [1, rows * cols, 3 * side * side] };
}

/** Square tiles, row by row. */
export function cutTiles(picture: Picture, side: number): Picture[] {
  const cols = picture.width / side;
  return range(cols * (picture.height / side)).map((tile) =>
    crop(picture, { x: (tile % cols) * side, y: Math.floor(tile / cols) * side, width: side, height: side }),
  );
}

/** The grid that tiles of `side` × `side` tokens make together, and which token each of its patches is. */
export function stitch(tiles: Grid, side: number): { grid: Grid; order: number[] } {
  const grid = { rows: tiles.rows * side, cols: tiles.cols * side };
  const order = range(grid.rows * grid.cols).map((patch) => {
    const [row, col] = [Math.floor(patch / grid.cols), patch % grid.cols];
    const tile = Math.floor(row / side) * tiles.cols + Math.floor(col / side);
    return (tile * side + (row % side)) * side + (col % side);
  });
  return { grid, order };
}

/** For a processor with no setting for the longest edge: shrinks the picture first. `plan` gives `seen` in resized pixels. */
export function shrinking(plan: (size: Size) => ImagePlan): Family['plan'] {
  return ({ width, height }, imageSize = Infinity) => {
    const shrink = (side: number) => Math.max(1, Math.round(side * Math.min(1, imageSize / Math.max(width, height))));
    const shrunk = { width: shrink(width), height: shrink(height) };
    const planned = plan(shrunk);
    const { seen, resized } = planned.layout;
    const across = (value: number) => (value * width) / resized.width;
    const down = (value: number) => (value * height) / resized.height;
    const original = { x: across(seen.x), y: down(seen.y), width: across(seen.width), height: down(seen.height) };
    return {
      ...planned,
      layout: { ...planned.layout, seen: original },
      tiles: (picture) => planned.tiles(resize(picture, shrunk, 'bicubic')),
    };
  };
}
