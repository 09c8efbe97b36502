// Qwen3-VL: a tower with learnt positions, some of whose inner blocks also feed the first layers of a Qwen3 decoder.
import * as z from 'zod';
import { range } from '../../core/math';
import type { Value } from '../graph/graph';
import { ACTIVATIONS, mlp, type Activation } from '../graph/mlp';
import { layerNorm } from '../graph/norms';
import type { Feed } from '../runtime/session';
import type { FamilyReader } from './family';
import { llamaConfig, llamaDecoder } from './llama';
import { EPSILON, qwenImages, qwenTower, TowerConfig } from './qwen';

const Config = z.object({
  image_token_id: z.int().default(151655),
  text_config: llamaConfig('qwen3_vl_text'),
  vision_config: TowerConfig.extend({
    depth: z.int().default(27),
    hidden_size: z.int().default(1152),
    hidden_act: z.enum(ACTIVATIONS).default('gelu_pytorch_tanh'),
    patch_size: z.int().default(16),
    num_position_embeddings: z.int().default(2304),
    deepstack_visual_indexes: z.array(z.int()).default([8, 16, 24]),
  }),
});

/** The matrix [to, from] that resizes one axis bilinearly, with the corners aligned. */
function interpolation(from: number, to: number): Feed {
  const data = new Float32Array(to * from).map((_, i) => {
    const place = (Math.floor(i / from) * (from - 1)) / (to - 1);
    return Math.max(0, 1 - Math.abs(place - (i % from)));
  });
  return { data, shape: [to, from] };
}

export const qwen3Vl: FamilyReader = ({ files, weights }) => {
  const { vision_config: vision, text_config: text, ...config } = files.json('config.json', Config);
  const decoder = llamaDecoder(text, weights);
  const sections = text.rope.mrope_section ?? [24, 20, 20];
  const tableSide = Math.sqrt(vision.num_position_embeddings);
  const taps = vision.deepstack_visual_indexes;

  return {
    decoder: {
      ...decoder,
      // The frequencies take time, row and column in turns. Time gets what the others have no share of.
      ropeAxes: range(decoder.headSize / 2).map((i) => (i < 3 * sections[i % 3] ? i % 3 : 0)),
      deepLayers: taps.length,
    },
    imageTokenId: config.image_token_id,
    ...qwenImages(files, vision, ({ rows, cols }) => ({
      toRows: interpolation(tableSide, rows),
      toCols: interpolation(tableSide, cols),
    })),

    buildVision(graph) {
      const { module, embedded, attention, join } = qwenTower(graph, weights, vision);
      const norm = (x: Value, name: string) => layerNorm(graph, x, module(name), EPSILON);
      const feedForward = (x: Value, name: string, activation: Activation) =>
        mlp(graph, x, { up: module(`${name}.linear_fc1`), down: module(`${name}.linear_fc2`), activation });

      const table = graph.weight({ ...module('pos_embed').weight, shape: [tableSide, tableSide * vision.hidden_size] });
      const rows = graph.reshape(graph.op('MatMul', [graph.input('toRows'), table]), [0, tableSide, -1]);
      const positions = graph.op('MatMul', [graph.input('toCols'), rows]);
      let x = graph.op('Add', [embedded, graph.reshape(positions, [1, -1, vision.hidden_size])]);

      const deep: Value[] = [];
      for (const block of range(vision.depth)) {
        x = graph.op('Add', [x, attention(norm(x, `blocks.${block}.norm1`), block)]);
        x = graph.op('Add', [
          x,
          feedForward(norm(x, `blocks.${block}.norm2`), `blocks.${block}.mlp`, vision.hidden_act),
        ]);
        const merger = `deepstack_merger_list.${taps.indexOf(block)}`;
        if (taps.includes(block)) deep.push(feedForward(norm(join(x), `${merger}.norm`), merger, 'gelu'));
      }
      graph.output('features', graph.concat([feedForward(join(norm(x, 'merger.norm')), 'merger', 'gelu'), ...deep], 2));
    },
  };
};
