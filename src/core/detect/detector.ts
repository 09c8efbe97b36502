import { InputError } from '../errors';
import type { Patched } from '../grounding/patches';
import type { DetectorInfo, Mention, ModelInfo } from '../run/run';
import { baselineScores } from './baselines';
import { sumOfTrees } from './classifiers';
import { readDetector, type DetectorFile } from './detector-file';
import { channelsOf, learntEvidence, meanAttention, wordRow } from './evidence';
import { blockFeatures, claimOf, paperFeatures, sizeOf } from './features';
import type { Observation } from './observation';
import { reasonsFor } from './reasons';
import { SHIPPED } from './shipped';
import { scoreStack } from './stack';
import { sigmoid } from './statistics';
import { CONTROLS, scoreTrainingFree, TRAINING_FREE, type Control } from './training-free';

export type Verdict = Pick<Mention, 'risk' | 'calibrated' | 'flagged' | 'scores' | 'reasons'> & {
  /** [P], sums to 1. */
  evidence: Float32Array;
};

export interface Detector {
  info: DetectorInfo;
  /** Objects that the engine self-checks besides the mentions. */
  controls: string[];
  assess(
    mention: Pick<Mention, 'kind'>,
    observation: Observation,
    context: { controls: Control[]; images: Patched[] },
  ): Verdict;
}

type Model = DetectorFile['model'];

export const trainingFree: Detector = {
  info: TRAINING_FREE,
  controls: CONTROLS,
  assess({ kind }, observation, { controls }) {
    const { risk, pushes } = scoreTrainingFree(claimOf(kind), observation, controls);
    const flagged = risk >= TRAINING_FREE.threshold;
    return {
      risk,
      calibrated: false,
      flagged,
      scores: { trainingFree: risk, ...baselineScores(observation) },
      reasons: reasonsFor(pushes, flagged, observation.check.logit),
      evidence: meanAttention(wordRow(claimOf(kind), observation)),
    };
  },
};

export function trained(file: DetectorFile, model: Model): Detector {
  const { name, threshold, bands, stacks } = file;
  // int8 follows float32 closely. int4 does not.
  const measured =
    model.fingerprint === file.model.fingerprint && (model.precision === 'int4') === (file.model.precision === 'int4');
  return {
    info: {
      name,
      calibrated: measured && (stacks.object.calibrated || stacks.answer.calibrated),
      threshold,
      learntMap: !!file.evidence,
      bands,
    },
    controls: [],
    assess({ kind }, observation, { images }) {
      const claim = claimOf(kind);
      const stack = stacks[claim];
      const { risk, pushes } = scoreStack(stack, blockFeatures(observation), sizeOf(observation));
      const paper = stack.paper && { paper: sigmoid(sumOfTrees(stack.paper, paperFeatures(claim, observation))) };
      const flagged = risk >= threshold;
      return {
        risk,
        calibrated: measured && stack.calibrated && kind !== 'span' && images.length === 1,
        flagged,
        scores: { stacked: risk, ...paper, ...baselineScores(observation) },
        reasons: reasonsFor(pushes, flagged, observation.check.logit),
        evidence: file.evidence
          ? learntEvidence(
              file.evidence,
              channelsOf(claim, observation),
              images.map(({ grid }) => grid),
            )
          : meanAttention(wordRow(claim, observation)),
      };
    },
  };
}

/** A fine-tune has its base's shape. */
const shapeOf = ({ family, layers, heads, hiddenSize }: Model) =>
  `${family}, ${layers} layers, ${heads} heads, width ${hiddenSize}`;

/** The given file's detector, or else the shipped one that fits the model, if any does. */
export function detectorFileFor(model: Model, given?: { name: string; text: string }): DetectorFile | undefined {
  if (!given) return SHIPPED.find((file) => shapeOf(file.model) === shapeOf(model));
  const file = readDetector(given.text, given.name);
  if (shapeOf(file.model) === shapeOf(model)) return file;
  throw new InputError(
    `${given.name}: was trained for ${file.model.id} (${shapeOf(file.model)}) and does not fit ${model.id} (${shapeOf(model)})`,
  );
}

export function detectorFor(model: ModelInfo, given?: { name: string; text: string }): Detector {
  const file = detectorFileFor(model, given);
  return file ? trained(file, model) : trainingFree;
}
