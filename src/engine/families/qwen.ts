// What Qwen2.5-VL and Qwen3-VL share: a tower that takes the whole picture at nearly its own size, and 2-D positions.
import * as z from 'zod';
import type { Grid, Size } from '../../core/geometry';
import { range, roundHalfEven } from '../../core/math';
import type { CheckpointFiles } from '../checkpoint/files';
import { thirds, type Module } from '../checkpoint/weight';
import type { Weights } from '../checkpoint/weights';
import { fullAttention } from '../graph/attention';
import type { Graph, Value } from '../graph/graph';
import { exactLinear, linear, linears } from '../graph/linear';
import { resize } from '../image/resize';
import { int64, type Feed } from '../runtime/session';
import type { Family } from './family';
import { patchFeed, PixelConfig, readImageConfig, shrinking } from './pixels';

/** A token is a square of patches, this many on a side. */
const MERGE = 2;
export const EPSILON = 1e-6;
const ROPE_THETA = 10000;

/** A patch's working memory at the tower's peak, in vectors of the tower's width. Qwen2.5-VL's measures 16. */
const LIVE_WIDTHS = 18;

export const TowerConfig = z.object({
  num_heads: z.int().positive().default(16),
  spatial_merge_size: z.literal(MERGE).optional(),
  temporal_patch_size: z.literal(2).optional(),
  rope_parameters: z
    .object({ rope_theta: z.literal(ROPE_THETA), rope_type: z.literal('axial') })
    .partial()
    .nullish(),
});
type Tower = { num_heads: number; hidden_size: number; patch_size: number };

/** The limits are areas, whatever their names say. */
const area = z.int().positive().nullish();
const imageConfig = (patch: number) =>
  PixelConfig.extend({
    resample: PixelConfig.shape.resample.prefault(3),
    patch_size: z.literal(patch).optional(),
    merge_size: z.literal(MERGE).optional(),
    size: z.object({ shortest_edge: area, longest_edge: area }).nullish(),
    min_pixels: area,
    max_pixels: area,
  });

/** Sides that are multiples of `step`, with an area between the limits. */
function fitToArea({ width, height }: Size, step: number, least: number, most: number): Size {
  const each = (steps: (side: number) => number) => ({ width: steps(width) * step, height: steps(height) * step });
  const near = each((side) => roundHalfEven(side / step));
  if (near.width * near.height > most) {
    return each((side) => Math.max(1, Math.floor(side / Math.sqrt((width * height) / most) / step)));
  }
  if (near.width * near.height >= least) return near;
  return each((side) => Math.ceil((side * Math.sqrt(least / (width * height))) / step));
}

/** A grid's cells, square after square of `side` × `side`. A square that reaches past the edge has −1 there. */
export function squares({ rows, cols }: Grid, side: number): number[] {
  const across = Math.ceil(cols / side);
  return range(Math.ceil(rows / side) * across * side * side).map((i) => {
    const square = Math.floor(i / side ** 2);
    const row = Math.floor(square / across) * side + (Math.floor(i / side) % side);
    const col = (square % across) * side + (i % side);
    return row < rows && col < cols ? row * cols + col : -1;
  });
}

/** For each patch, half of a head's frequencies turn with its row, and the other half with its column. */
function angleFeeds({ rows, cols }: Grid, headSize: number): Record<string, Feed> {
  const count = headSize / 4;
  const frequencies = range(count).map((i) => ROPE_THETA ** (-i / count));
  const feed = (wave: (angle: number) => number) => {
    const waves = range(Math.max(rows, cols)).map((place) => frequencies.map((frequency) => wave(place * frequency)));
    const data = new Float32Array(rows * cols * 2 * count);
    for (let patch = 0; patch < rows * cols; patch++) {
      data.set(waves[Math.floor(patch / cols)], 2 * patch * count);
      data.set(waves[patch % cols], (2 * patch + 1) * count);
    }
    return { data, shape: [1, rows * cols, 2 * count] };
  };
  return { cos: feed(Math.cos), sin: feed(Math.sin) };
}

/** `moreFeeds` is given the grid of patches. */
export function qwenImages(files: CheckpointFiles, tower: Tower, moreFeeds: (patches: Grid) => Record<string, Feed>) {
  const pixels = readImageConfig(files, imageConfig(tower.patch_size));
  const least = pixels.min_pixels ?? pixels.size?.shortest_edge ?? 56 * 56;
  const most = pixels.max_pixels ?? pixels.size?.longest_edge ?? 28 * 28 * 1280;
  const step = tower.patch_size * MERGE;
  return {
    placeholder: '<|image_pad|>',
    transparency: 'white',
    maxAspect: 200,
    towerBytes: 4 * MERGE ** 2 * tower.hidden_size * LIVE_WIDTHS,

    plan: shrinking((size) => {
      const resized = fitToArea(size, step, least, most);
      const grid = { rows: resized.height / step, cols: resized.width / step };
      const tokens = grid.rows * grid.cols;
      return {
        layout: {
          grid,
          seen: { x: 0, y: 0, ...resized },
          resized,
          tiles: { rows: 1, cols: 1 },
          overview: false,
          tokens,
        },
        text: '<|image_pad|>'.repeat(tokens),
        order: range(tokens),
        tiles: (picture) => [resize(picture, resized, pixels.resample)],
      };
    }),

    feeds(tile) {
      const grid = { rows: tile.height / tower.patch_size, cols: tile.width / tower.patch_size };
      return {
        patches: patchFeed(tile, tower.patch_size, pixels),
        ...angleFeeds(grid, tower.hidden_size / tower.num_heads),
        byToken: int64(squares(grid, MERGE)),
        ...moreFeeds(grid),
      };
    },
  } satisfies Partial<Family>;
}

/** The convolution spans two frames of a video. A picture is both, so their weights add up. */
function forStills({ weight, bias }: Module): Module {
  const [outputs, channels, , side] = weight.shape;
  const frame = side * side;
  const read = (start?: number, end?: number) => {
    const both = weight.read(start, end);
    const first = (i: number) => i + Math.floor(i / frame) * frame;
    return new Float32Array(both.length / 2).map((_, i) => both[first(i)] + both[first(i) + frame]);
  };
  return { weight: { shape: [outputs, channels * frame], read }, bias };
}

/** The tower's common parts. Patches stay row by row throughout, as [1, patches, width]. */
export function qwenTower(graph: Graph, weights: Weights, { num_heads: heads, hidden_size: width }: Tower) {
  const module = (name: string) => weights.module(`model.visual.${name}`);
  const angles = [graph.input('cos'), graph.input('sin')];
  const byToken = graph.input('byToken', 'int64');
  const everywhere = (qkv: Value[]) => fullAttention(graph, qkv, heads, width);
  return {
    module,
    embedded: exactLinear(graph, graph.input('patches'), forStills(module('patch_embed.proj'))),

    attention: (x: Value, block: number, attend = everywhere): Value => {
      const fused = module(`blocks.${block}.attn.qkv`);
      const parts = thirds(fused.weight).map((weight, i) => ({ weight, bias: fused.bias && thirds(fused.bias)[i] }));
      const [queries, keys, values] = linears(graph, x, parts);
      const turned = [queries, keys].map((part) =>
        graph.op('RotaryEmbedding', [part, ...angles], { num_heads: heads }),
      );
      return linear(graph, attend([...turned, values]), module(`blocks.${block}.attn.proj`));
    },

    /** Each token's patches side by side. */
    join: (x: Value) => graph.reshape(graph.op('Gather', [x, byToken], { axis: 1 }), [1, -1, MERGE ** 2 * width]),
  };
}
