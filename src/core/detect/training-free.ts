// The score of a model that has no detector: the self-check's logit plus mid-layer CGC.
import { summarise } from '../grounding/layers';
import type { Observation, RowView, SelfCheck } from './observation';
import type { Pushes } from './reasons';
import { quantile, sigmoid } from './statistics';

/** Things that are in few pictures. Their self-checks show what this model's signals are for an absent object. */
export const CONTROLS = ['tractor', 'violin', 'penguin', 'ladder', 'pineapple', 'candle'];

export const TRAINING_FREE = { name: 'training-free', calibrated: false, threshold: 0.5 };

export type Control = Pick<SelfCheck, 'logit'> & { word: Pick<RowView, 'cgc'> };

export function scoreTrainingFree({ check }: Observation, controls: Control[]): { risk: number; pushes: Pushes } {
  const absent = quantile(
    controls.map(({ word }) => summarise(word.cgc)),
    0.5,
  );
  const pushes = { selfCheck: -check.logit / 2, checkCgc: (absent - summarise(check.word.cgc)) / 0.05 };
  return { risk: sigmoid(pushes.selfCheck + pushes.checkCgc), pushes };
}
