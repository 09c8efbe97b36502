// SmolVLM and SmolVLM2: a SigLIP tower on square tiles, a pixel shuffle, and a Llama decoder.
import * as z from 'zod';
import type { Size } from '../../core/geometry';
import { range } from '../../core/math';
import { encoderLayer, pixelShuffle } from '../graph/encoder';
import { integerAttention } from '../graph/integer-attention';
import { exactLinear } from '../graph/linear';
import { ACTIVATIONS } from '../graph/mlp';
import { layerNorm } from '../graph/norms';
import { resize } from '../image/resize';
import type { FamilyReader } from './family';
import { llamaConfig, llamaDecoder } from './llama';
import { cutTiles, patchFeed, PixelConfig, readImageConfig, stitch } from './pixels';

const Config = z.object({
  image_token_id: z.int(),
  scale_factor: z.int().default(2),
  text_config: llamaConfig('llama'),
  vision_config: z.object({
    num_hidden_layers: z.int().default(12),
    num_attention_heads: z.int().default(16),
    image_size: z.int().default(224),
    patch_size: z.int().default(32),
    layer_norm_eps: z.number().default(1e-6),
    hidden_act: z.enum(ACTIVATIONS).default('gelu_pytorch_tanh'),
  }),
});

const ImageConfig = PixelConfig.extend({
  size: z.object({ longest_edge: z.int() }),
  do_image_splitting: z.boolean().default(true),
});

/** The processor never makes a picture larger than this. */
const MAX_EDGE = 4096;

/** The longer side becomes `long(it)`. The shorter follows, truncated, and then becomes `short(it)`. */
function scale({ width, height }: Size, long: (side: number) => number, short: (side: number) => number): Size {
  const aspect = width / height;
  return width >= height
    ? { width: long(width), height: Math.max(1, short(Math.trunc(long(width) / aspect))) }
    : { width: Math.max(1, short(Math.trunc(long(height) * aspect))), height: long(height) };
}

function fitToEdge(size: Size, edge: number): Size {
  const fitted = scale(
    size,
    () => edge,
    (side) => side + (side % 2),
  );
  return edge > MAX_EDGE
    ? scale(
        fitted,
        () => MAX_EDGE,
        (side) => side,
      )
    : fitted;
}

export const smolVlm: FamilyReader = ({ files, weights }) => {
  const { vision_config: vision, ...config } = files.json('config.json', Config);
  const pixels = readImageConfig(files, ImageConfig);
  const tileSide = vision.image_size;
  const patchesAcross = Math.floor(tileSide / vision.patch_size);
  const tokensAcross = patchesAcross / config.scale_factor;
  const square = { width: tileSide, height: tileSide };
  const tileText = (label: string) => `<fake_token_around_image><${label}>${'<image>'.repeat(tokensAcross ** 2)}`;
  const overviewText = `${tileText('global-img')}<fake_token_around_image>`;

  return {
    decoder: llamaDecoder(config.text_config, weights, 'model.text_model'),
    placeholder: '<image>',
    imageTokenId: config.image_token_id,
    transparency: 'white',
    towerFitsFloat16: true,

    plan(size, imageSize) {
      const fitted = fitToEdge(size, imageSize ?? pixels.size.longest_edge);
      const wholeTiles = (side: number) => Math.max(1, Math.ceil(side / tileSide)) * tileSide;
      const splits = imageSize ? imageSize > tileSide : pixels.do_image_splitting;
      const resized = splits ? scale(fitted, wholeTiles, wholeTiles) : square;
      const tiles = { rows: resized.height / tileSide, cols: resized.width / tileSide };
      const overview = tiles.rows * tiles.cols > 1;
      const { grid, order } = stitch(tiles, tokensAcross);
      const rowText = (row: number) =>
        range(tiles.cols, 1)
          .map((col) => tileText(`row_${row}_col_${col}`))
          .join('');
      const tokens = order.length + (overview ? tokensAcross ** 2 : 0);
      return {
        layout: {
          grid,
          seen: { x: 0, y: 0, width: size.width, height: size.height },
          resized,
          tiles,
          overview,
          tokens,
        },
        text: overview ? `${range(tiles.rows, 1).map(rowText).join('\n')}\n\n${overviewText}` : overviewText,
        order,
        tiles(picture) {
          const whole = resize(resize(picture, fitted, pixels.resample), resized, pixels.resample);
          return overview ? [...cutTiles(whole, tileSide), resize(whole, square, pixels.resample)] : [whole];
        },
      };
    },

    feeds: (tile) => ({ patches: patchFeed(tile, vision.patch_size, pixels) }),

    buildVision(graph) {
      const tower = 'model.vision_model';
      let x = exactLinear(graph, graph.input('patches'), weights.module(`${tower}.embeddings.patch_embedding`));
      x = graph.op('Add', [x, graph.weight(weights.get(`${tower}.embeddings.position_embedding.weight`))]);
      for (const layer of range(vision.num_hidden_layers)) {
        x = encoderLayer(graph, x, weights, `${tower}.encoder.layers.${layer}`, vision, integerAttention);
      }
      x = layerNorm(graph, x, weights.module(`${tower}.post_layernorm`), vision.layer_norm_eps);
      x = pixelShuffle(graph, x, patchesAcross, config.scale_factor);
      graph.output('features', exactLinear(graph, x, weights.module('model.connector.modality_projection.proj')));
    },
  };
};
