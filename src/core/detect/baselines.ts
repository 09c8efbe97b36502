import { summarise } from '../grounding/layers';
import { argmax, sum } from '../math';
import type { Observation, RowView } from './observation';

/** What the baselines read of an observation. */
export type Signals = Pick<Observation, 'pre' | 'post' | 'check' | 'lens' | 'logprob'>;

/** The heads' masses in layers ⌊0.15 L⌋ to ⌊0.55 L⌋ − 1, which SVAR reads. */
export function svarMasses({ mass, ads }: RowView): Float32Array {
  const [layers, heads] = [ads.length, mass.length / ads.length];
  return mass.subarray(Math.floor(0.15 * layers) * heads, Math.floor(0.55 * layers) * heads);
}

/** The scores that need no training. Higher is riskier. */
export function baselineScores({ pre, post, check, lens, logprob }: Signals) {
  return {
    ads: summarise(post.ads),
    cgc: -summarise(post.cgc),
    selfCheck: -check.logit,
    svar: (-sum(svarMasses(pre)) * pre.ads.length) / pre.mass.length,
    internalConfidence: -Math.exp(lens[argmax(lens)]),
    negativeLogProbability: -logprob,
  };
}
