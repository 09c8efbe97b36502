import { topPatches } from './top-patches';

const SHARE = 0.05;

/** Cross-modal Grounding Consistency: the mean cosine with the patches that the token resembles most. */
export function cgc(cosines: Float32Array): { score: number; patches: number[] } {
  const patches = topPatches(cosines, SHARE);
  return { score: patches.reduce((total, patch) => total + cosines[patch], 0) / patches.length, patches };
}
