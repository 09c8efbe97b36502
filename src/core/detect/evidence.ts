import { middleLayers } from '../grounding/layers';
import { sum } from '../math';
import type { RowView } from './observation';

/** The map of a model that has no learnt one: the middle layers' attention, averaged over the heads. */
export function attentionEvidence({ ads, similarity, logAttention }: RowView): Float32Array {
  const patches = similarity.length / ads.length;
  const perLayer = logAttention.length / ads.length;
  const map = new Float32Array(patches);
  for (const layer of middleLayers(ads.length))
    for (let i = 0; i < perLayer; i++) map[i % patches] += Math.exp(logAttention[layer * perLayer + i]);
  const total = sum(map);
  return map.map((value) => (total > 0 ? value / total : 1 / patches));
}
