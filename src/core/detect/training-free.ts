// The score of a model that has no detector: the self-check's logit, mid-layer CGC, and how little it looked.
import { summarise } from '../grounding/layers';
import { range, sum } from '../math';
import { patchesOf } from './evidence';
import type { Claim } from './features';
import type { Observation, RowView, SelfCheck } from './observation';
import type { Pushes } from './reasons';
import { deviation, quantile, sigmoid } from './statistics';

/** Things that are in few pictures. Their self-checks show what this model's signals are for an absent object. */
export const CONTROLS = ['tractor', 'violin', 'penguin', 'ladder', 'pineapple', 'candle'];

export const TRAINING_FREE = { name: 'training-free', calibrated: false, threshold: 0.5 };

export type Control = Pick<SelfCheck, 'logit'> & { word: Pick<RowView, 'cgc'> };

/** How much the cosines vary over the patches, in the middle layers: a unit for CGC that suits any model. */
function cosineSpread(row: RowView): number {
  const patches = patchesOf(row);
  return summarise(
    range(row.cgc.length).map((layer) => deviation(row.similarity.subarray(layer * patches, (layer + 1) * patches))),
  );
}

/** The attention on the images in the middle layers. */
function imageMass({ ads, mass }: RowView): number {
  const heads = mass.length / ads.length;
  return 1e-9 + summarise(range(ads.length).map((layer) => sum(mass.subarray(layer * heads, (layer + 1) * heads))));
}

/**
 * How much less the model looked at the image when it wrote the word than when asked about it, in nats past the usual.
 * It is never negative: an answer's first words all get much attention, and that must not make them look safe.
 */
function neglect({ post, check }: Observation): number {
  return Math.max(0, Math.log(imageMass(check.word) / imageMass(post)) - 0.5);
}

/** The constants give the signals about the same weight, and put even odds between the typical real and invented object. */
export function scoreTrainingFree(
  claim: Claim,
  observation: Observation,
  controls: Control[],
): { risk: number; pushes: Pushes } {
  const { check } = observation;
  const absent = quantile(
    controls.map(({ word }) => summarise(word.cgc)),
    0.5,
  );
  const resemblance = (summarise(check.word.cgc) - absent) / (cosineSpread(check.word) || Infinity);
  const pushes = {
    selfCheck: 0.6 * (1 - check.logit),
    checkCgc: 3 * (0.5 - resemblance),
    heads: claim === 'object' ? 3 * neglect(observation) : 0,
  };
  return { risk: sigmoid(sum(Object.values(pushes))), pushes };
}
