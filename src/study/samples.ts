import { blockFeatures, claimOf, paperFeatures, type Block, type Claim } from '../core/detect/features';
import type { Rectangle } from '../core/geometry';
import { patchCount, patchRectangle, type Patched } from '../core/grounding/patches';
import { range } from '../core/math';
import type { Answer, ImageRecord, LabelledMention } from './collection/record';

/** A labelled mention without its bulky maps. */
export interface Sample {
  image: string;
  group: string;
  category: string;
  claim: Claim;
  invented: boolean;
  /** Whether it is the answer's first mention of its class, which is what CHAIR's protocol scores. */
  first: boolean;
  blocks: Record<Block, Float32Array>;
  paper: Float32Array;
}

export function sampleOf({ image }: ImageRecord, answer: Answer, mention: LabelledMention): Sample {
  const { category, invented, observation } = mention;
  const claim = claimOf(mention.kind);
  return {
    image,
    group: answer.group,
    category,
    claim,
    invented,
    first: answer.mentions.find((other) => other.category === category && claimOf(other.kind) === claim) === mention,
    blocks: blockFeatures(observation),
    paper: paperFeatures(claim, observation),
  };
}

/** [P]: 1 where a patch's centre lies in a box. */
export function patchesInside(boxes: Rectangle[], images: Patched[]): Uint8Array {
  return Uint8Array.from(range(patchCount(images)), (patch) => {
    const { x, y, width, height } = patchRectangle(images, patch);
    return Number(isInside(boxes, x + width / 2, y + height / 2));
  });
}

export function isInside(boxes: Rectangle[], x: number, y: number): boolean {
  return boxes.some((box) => x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height);
}
