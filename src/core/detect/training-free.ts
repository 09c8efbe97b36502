import { summarise } from '../grounding/layers';
import type { Observation, RowView, SelfCheck } from './observation';
import { quantile } from './statistics';

/** Things that are in few pictures. Their self-checks show what this model's signals are for an absent object. */
export const CONTROLS = ['tractor', 'violin', 'penguin', 'ladder', 'pineapple', 'candle'];

export type Control = Pick<SelfCheck, 'logit'> & { word: Pick<RowView, 'cgc'> };

/** Each signal's push towards "invented", in log-odds. */
export function trainingFreePushes({ check }: Pick<Observation, 'check'>, controls: Control[]) {
  const absent = quantile(
    controls.map(({ word }) => summarise(word.cgc)),
    0.5,
  );
  return { selfCheck: -check.logit / 2, cgc: (absent - summarise(check.word.cgc)) / 0.05 };
}
