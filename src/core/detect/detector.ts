import { InputError } from '../errors';
import type { DetectorInfo, ImageLayout, Mention, ModelInfo } from '../run/run';
import { baselineScores } from './baselines';
import { attentionEvidence } from './evidence';
import type { FoundMention } from './mentions';
import type { Observation, SelfCheck } from './observation';
import { sigmoid } from './statistics';
import { CONTROLS, trainingFreePushes } from './training-free';

export type Verdict = Pick<Mention, 'risk' | 'calibrated' | 'flagged' | 'scores' | 'reasons'> & {
  /** [P], sums to 1. */
  evidence: Float32Array;
};

export interface Detector {
  info: DetectorInfo;
  /** Objects that the engine self-checks besides the mentions. */
  controls: string[];
  assess(
    mention: FoundMention,
    observation: Observation,
    context: { controls: SelfCheck[]; images: ImageLayout[] },
  ): Verdict;
}

const trainingFree: Detector = {
  info: { name: 'training-free', calibrated: false, threshold: 0.5 },
  controls: CONTROLS,
  assess(mention, observation, { controls }) {
    const { selfCheck, cgc } = trainingFreePushes(observation, controls);
    const risk = sigmoid(selfCheck + cgc);
    return {
      risk,
      calibrated: false,
      flagged: risk >= this.info.threshold,
      scores: { trainingFree: risk, ...baselineScores(observation) },
      reasons: [`asked directly, the model says ${observation.check.logit > 0 ? 'yes' : 'no'}`],
      evidence: attentionEvidence(mention.kind === 'answer' ? observation.check.word : observation.post),
    };
  },
};

export function detectorFor(model: ModelInfo, file?: { name: string; text: string }): Detector {
  if (file) throw new InputError(`${file.name}: detector files cannot be read yet, for ${model.id} or any other model`);
  return trainingFree;
}
