import { toFloat16 } from '../../core/float16';
import { ads } from '../../core/grounding/ads';
import { cgc } from '../../core/grounding/cgc';
import { middleLayers } from '../../core/grounding/layers';
import type { Maps, Source, Token } from '../../core/run/run';
import type { Model } from '../model/model';
import { readSignals } from '../model/signals';
import type { Answer } from './answer';
import type { Job } from './job';
import type { Prepared } from './prepare';
import { sourcesOf } from './sources';

export interface Grounding extends Omit<Maps, 'evidence'> {
  tokens: Token[];
  sources: Source[];
}

/** ADS, CGC and the maps of every row and layer. With no image, ADS is 1 and CGC 0. */
export async function ground(
  model: Model,
  { sequence, images }: Prepared,
  answer: Answer,
  job: Job,
): Promise<Grounding> {
  const { layers } = model.info;
  const patches = sequence.prompt.gridSlots.length;
  const grids = images.map(({ grid }) => grid);
  const middle = new Set(middleLayers(layers));
  const { sources, owners } = sourcesOf(model, job.request, sequence.prompt);

  const size = answer.rows.length * layers * patches;
  const maps = { attention: new Uint16Array(size), similarity: new Uint16Array(size) };
  const rows = answer.rows.map(() => ({ ads: [] as number[], cgc: [] as number[], shares: sources.map(() => 0) }));
  await readSignals(model, sequence, answer.rows, { byHead: false, signal: job.signal }, (index, layer, signals) => {
    const { everywhere, attention, similarity } = signals;
    const row = rows[index];
    row.ads.push(ads(attention, grids).score);
    row.cgc.push(patches ? cgc(similarity).score : 0);
    maps.attention.set(toFloat16(attention), (index * layers + layer) * patches);
    maps.similarity.set(toFloat16(similarity), (index * layers + layer) * patches);
    if (!middle.has(layer)) return;
    for (let position = 0; position < answer.rows[index].past; position++) {
      row.shares[position < owners.length ? owners[position] : sources.length - 1] +=
        everywhere[position] / middle.size;
    }
  });

  const { text, spans } = answer.transcript;
  const tokens = answer.choices.map((choice, i): Token => {
    const [pre, post] = [rows[i], rows[i + 1]];
    return {
      ...choice,
      ...spans[i],
      text: text.slice(spans[i].start, spans[i].end),
      ads: { pre: pre.ads, post: post.ads },
      cgc: { pre: pre.cgc, post: post.cgc },
      shares: pre.shares,
    };
  });
  return { tokens, sources, ...maps };
}
