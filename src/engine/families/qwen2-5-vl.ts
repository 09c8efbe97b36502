// Qwen2.5-VL: a tower whose blocks mostly attend within windows, and a Qwen2 decoder with 3-D positions.
import * as z from 'zod';
import type { Grid } from '../../core/geometry';
import { range } from '../../core/math';
import { scoresOf } from '../graph/attention';
import type { Graph, Value } from '../graph/graph';
import { ACTIVATIONS, mlp } from '../graph/mlp';
import { rmsNorm } from '../graph/norms';
import { MASKED } from '../model/decoder';
import { int64 } from '../runtime/session';
import type { FamilyReader } from './family';
import { llamaConfig, llamaDecoder } from './llama';
import { EPSILON, qwenImages, qwenTower, squares, TowerConfig } from './qwen';

const TextConfig = llamaConfig('qwen2_5_vl_text');
const Config = z.object({
  image_token_id: z.int().default(151655),
  text_config: TextConfig.nullish(),
  vision_config: TowerConfig.extend({
    depth: z.int().default(32),
    hidden_size: z.int().default(3584),
    hidden_act: z.enum(ACTIVATIONS).default('silu'),
    patch_size: z.int().default(14),
    window_size: z.int().default(112),
    fullatt_block_indexes: z.array(z.int()).default([7, 15, 23, 31]),
  }),
});

/** Windows at the right and bottom are smaller. They are filled up with patch 0, which the mask then hides. */
function windowFeeds(patches: Grid, side: number) {
  const members = squares(patches, side);
  const seats = new Uint32Array(patches.rows * patches.cols);
  for (const [seat, patch] of members.entries()) if (patch >= 0) seats[patch] = seat;
  const count = members.length / side ** 2;
  return {
    members: int64(members.map((patch) => Math.max(0, patch))),
    mask: { data: Float32Array.from(members, (patch) => (patch < 0 ? MASKED : 0)), shape: [count, 1, 1, side ** 2] },
    seats: int64(seats),
  };
}

function windowedAttention(graph: Graph, side: number, heads: number, width: number): (qkv: Value[]) => Value {
  const [members, mask, seats] = [graph.input('members', 'int64'), graph.input('mask'), graph.input('seats', 'int64')];
  const pick = (x: Value, places: Value) => graph.op('Gather', [x, places], { axis: 1 });
  const swap = (x: Value) => graph.transpose(x, [0, 2, 1, 3]);
  return (qkv) => {
    // [windows, heads, side², head size]
    const [queries, keys, values] = qkv.map((x) =>
      swap(graph.reshape(pick(x, members), [-1, side ** 2, heads, width / heads])),
    );
    const [scores] = scoresOf(graph, queries, [keys], width / heads);
    const attention = graph.op('Softmax', [graph.op('Add', [scores, mask])], { axis: -1 });
    return pick(graph.reshape(swap(graph.op('MatMul', [attention, values])), [1, -1, width]), seats);
  };
}

export const qwen25Vl: FamilyReader = ({ files, weights }) => {
  const { vision_config: vision, ...config } = files.json('config.json', Config);
  // The published configs have the text settings at their top level.
  const text = config.text_config ?? files.json('config.json', TextConfig);
  const sections = text.rope.mrope_section ?? [16, 24, 24];
  const windowSide = vision.window_size / vision.patch_size;

  return {
    decoder: {
      ...llamaDecoder(text, weights),
      ropeAxes: sections.flatMap((count, axis) => range(count).map(() => axis)),
    },
    imageTokenId: config.image_token_id,
    ...qwenImages(files, vision, (patches) => windowFeeds(patches, windowSide)),

    buildVision(graph) {
      const { module, embedded, attention, join } = qwenTower(graph, weights, vision);
      const inWindows = windowedAttention(graph, windowSide, vision.num_heads, vision.hidden_size);
      const norm = (x: Value, name: string) => rmsNorm(graph, x, module(name), EPSILON);
      let x = embedded;
      for (const block of range(vision.depth)) {
        const attend = vision.fullatt_block_indexes.includes(block) ? undefined : inWindows;
        x = graph.op('Add', [x, attention(norm(x, `blocks.${block}.norm1`), block, attend)]);
        const [gate, up, down] = ['gate', 'up', 'down'].map((name) => module(`blocks.${block}.mlp.${name}_proj`));
        x = graph.op('Add', [
          x,
          mlp(graph, norm(x, `blocks.${block}.norm2`), { gate, up, down, activation: vision.hidden_act }),
        ]);
      }
      const [up, down] = [module('merger.mlp.0'), module('merger.mlp.2')];
      graph.output('features', mlp(graph, join(norm(x, 'merger.ln_q')), { up, down, activation: 'gelu' }));
    },
  };
};
