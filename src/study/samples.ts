import { blockFeatures, claimOf, paperFeatures, sizeOf, type Block, type Claim } from '../core/detect/features';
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
  size: number;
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
    size: sizeOf(observation),
    paper: paperFeatures(claim, observation),
  };
}
