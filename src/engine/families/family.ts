import type { Size } from '../../core/geometry';
import type { ImageLayout } from '../../core/run/run';
import type { Checkpoint } from '../checkpoint/checkpoint';
import type { DecoderSpec } from '../graph/decoder';
import type { Graph } from '../graph/graph';
import type { DecodeOptions } from '../image/decode';
import type { Picture } from '../image/picture';
import type { Feed } from '../runtime/session';

/** How a picture of some size will become tokens. Making one touches no pixels. */
export interface ImagePlan {
  layout: ImageLayout;
  /** What replaces the image's placeholder in the templated text. */
  text: string;
  /** For each patch of the grid, row by row, which of the image's tokens it is. The overview's tokens come last. */
  order: number[];
  /** The pieces that the vision tower encodes one at a time, in the order of their tokens. */
  tiles(picture: Picture): Picture[];
}

/** All that differs between architectures. */
export interface Family {
  decoder: DecoderSpec;
  /** What the chat template writes for an image. */
  placeholder: string;
  /** The token whose embeddings the vision tower supplies. */
  imageTokenId: number;
  transparency: DecodeOptions['transparency'];
  /** Pictures whose long side is more than this many times the short one are refused. */
  maxAspect?: number;
  /** For a tower that takes a whole picture at once: its working memory for each of the picture's tokens. */
  towerBytes?: number;
  /** Whether the tower's activations are known to stay within float16's range. Qwen's do not. */
  towerFitsFloat16?: boolean;
  /** For a checkpoint whose own files do not say how it chats. */
  chat?: { template: string; endToken: string };
  /** `imageSize` is the user's longest edge, if they set one. */
  plan(size: Size, imageSize: number | undefined): ImagePlan;
  /** From one tile's `feeds` to the output `features`, [1, tokens, hiddenSize × (1 + deepLayers)]. */
  buildVision(graph: Graph): void;
  feeds(tile: Picture): Record<string, Feed>;
}

export type FamilyReader = (checkpoint: Checkpoint) => Family;
