import { createHash } from 'node:crypto';
import { InputError } from '../../core/errors';
import { range, sum } from '../../core/math';
import type { Request } from '../../core/run/request';
import type { ImagePlan } from '../families/family';
import type { Position } from './decoder';
import type { Model } from './model';

/** Bounds the work that the lens does on an image with neither tiles nor an overview. */
const MAX_LENS_PATCHES = 256;

export interface PlannedImage {
  plan: ImagePlan;
  /** Equal for images that encode alike. */
  key: string;
}

/** A request as tokens. An image token's *slot* is its index among all the prompt's image tokens. */
export interface Prompt {
  /** The template's output, with one placeholder an image. */
  templated: string;
  /** The same with each image spelt out. */
  text: string;
  ids: number[];
  /** In the order that the prompt shows them. */
  images: (PlannedImage & { index: number; firstSlot: number })[];
  /** Each slot's position in `ids`. */
  slotPositions: number[];
  /** The slot of each of the P patches. */
  gridSlots: number[];
  /** The slots that the lens reads: each image's overview, or else its grid. */
  lensSlots: number[];
  /** The position after the last image token. */
  imagesEnd: number;
  /** With 3-D positions, those of `ids`. Otherwise empty. */
  positions: Position[];
}

/** An image's cells are counted from where it starts, and text resumes after its longer side. */
function gridPositions(length: number, images: Prompt['images'], slotPositions: number[]): Position[] {
  const grids = new Map(images.map(({ plan, firstSlot }) => [slotPositions[firstSlot], plan.layout.grid]));
  const positions: Position[] = [];
  for (let next = 0; positions.length < length;) {
    const grid = grids.get(positions.length);
    if (!grid) positions.push(next++);
    else {
      for (const row of range(grid.rows, next))
        for (const col of range(grid.cols, next)) positions.push([next, row, col]);
      next += Math.max(grid.rows, grid.cols);
    }
  }
  return positions;
}

/** The rotary position of a sequence's token, in the prompt or after it. A prompt ends in text. */
export function positionOf({ positions }: Prompt, index: number): Position {
  return positions[index] ?? Number(positions.at(-1) ?? -1) + 1 + index - positions.length;
}

function lensSlotsOf({ plan, firstSlot }: Prompt['images'][number]): number[] {
  const { length } = plan.order;
  return plan.layout.overview ? range(plan.layout.tokens - length, firstSlot + length) : range(length, firstSlot);
}

/** `planned` follows the request's images. */
export function buildPrompt({ chat, tokenizer, family }: Model, request: Request, planned: PlannedImage[]): Prompt {
  const shown = request.messages.flatMap(({ parts }) =>
    parts.flatMap((part) => (part.type === 'image' ? part.image : [])),
  );
  const templated = chat.prompt(request.messages);
  const pieces = templated.split(family.placeholder);
  const mismatch = new InputError(
    pieces.length > shown.length
      ? `${request.name}: the text contains ${family.placeholder}, which this model reserves for images`
      : `${request.name}: this model's chat template leaves out an image. Put images in user messages.`,
  );
  if (pieces.length !== shown.length + 1) throw mismatch;

  let slots = 0;
  const images = shown.map((index) => {
    const firstSlot = slots;
    slots += planned[index].plan.layout.tokens;
    return { plan: planned[index].plan, key: planned[index].key, index, firstSlot };
  });
  const text = pieces.map((piece, i) => piece + (images[i]?.plan.text ?? '')).join('');
  const ids = tokenizer.encode(text, chat.needsStartToken(text));
  const slotPositions = [...ids.keys()].filter((position) => ids[position] === family.imageTokenId);
  if (slotPositions.length !== sum(images.map(({ plan }) => plan.layout.tokens))) throw mismatch;

  const gridSlots = planned.flatMap(({ plan }, index) => {
    const image = images.find((candidate) => candidate.index === index);
    if (!image) throw new InputError(`${request.name}: no message shows ${request.images[index].source}`);
    return plan.order.map((token) => image.firstSlot + token);
  });
  const lensSlots = images.flatMap(lensSlotsOf);
  const lensStep = Math.ceil(lensSlots.length / MAX_LENS_PATCHES);
  return {
    templated,
    text,
    ids,
    images,
    slotPositions,
    gridSlots,
    lensSlots: lensSlots.filter((_, i) => i % lensStep === 0),
    imagesEnd: (slotPositions.at(-1) ?? -1) + 1,
    positions: family.decoder.ropeAxes ? gridPositions(ids.length, images, slotPositions) : [],
  };
}

/** Keeps a step short enough to cancel, and its attention scores small. */
export const CHUNK = 128;

/**
 * Where prefill pauses, each with a hash of all that came before. The places depend only on the prompt, so a run that
 * resumes from another's chunks computes exactly what it would have from cold. The last token is left to decoding.
 */
export function chunksOf({ ids, images, slotPositions, imagesEnd }: Prompt): { end: number; key: string }[] {
  const hash = createHash('sha256');
  const chunks = [];
  for (let start = 0, end = 0; start < ids.length - 1; start = end) {
    end = Math.min(start + CHUNK, start < imagesEnd ? imagesEnd : ids.length - 1);
    const begun = images.filter(({ firstSlot }) => slotPositions[firstSlot] < end);
    hash.update(JSON.stringify([ids.slice(start, end), begun.map(({ key }) => key)]));
    chunks.push({ end, key: hash.copy().digest('hex') });
  }
  return chunks;
}
