// The score of a model that has no detector: the self-check's logit plus mid-layer CGC.
import { summarise } from '../grounding/layers';
import { range } from '../math';
import { patchesOf } from './evidence';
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

/** The constants give both signals about the same weight, and put even odds between the typical real and invented object. */
export function scoreTrainingFree({ check }: Observation, controls: Control[]): { risk: number; pushes: Pushes } {
  const absent = quantile(
    controls.map(({ word }) => summarise(word.cgc)),
    0.5,
  );
  const resemblance = (summarise(check.word.cgc) - absent) / (cosineSpread(check.word) || Infinity);
  const pushes = { selfCheck: 0.6 * (1 - check.logit), checkCgc: 3 * (0.5 - resemblance) };
  return { risk: sigmoid(pushes.selfCheck + pushes.checkCgc), pushes };
}
