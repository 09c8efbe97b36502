import { argmax, seededRandom, sum } from '../../core/math';
import type { Request, Settings } from '../../core/run/request';
import type { Transcript } from '../text/transcript';

/** Tokens less likely than this, relative to the best, are left out of sampling, which saves sorting them. */
const NEGLIGIBLE = 1e-9;

function sample(
  logits: Float32Array,
  { temperature, topK, topP = 1 }: NonNullable<Settings['sampling']>,
  random: () => number,
): number {
  const best = logits[argmax(logits)];
  const floor = best + temperature * Math.log(NEGLIGIBLE);
  const ids: number[] = [];
  for (let id = 0; id < logits.length; id++) if (logits[id] >= floor) ids.push(id);
  const ranked = ids.sort((a, b) => logits[b] - logits[a]).slice(0, topK || undefined);
  const weights = ranked.map((id) => Math.exp((logits[id] - best) / temperature));
  const reach = (mass: number) => {
    const index = weights.findIndex((weight) => (mass -= weight) <= 0);
    return index < 0 ? weights.length - 1 : index;
  };
  const nucleus = weights.slice(0, reach(topP * sum(weights)) + 1);
  return ranked[reach(random() * sum(nucleus))];
}

/** Matches a text that ends in one of the words, or in its plural, perhaps with punctuation after it. */
function banPattern(words: string[]): RegExp | undefined {
  const escaped = words.map((word) => word.trim().replace(/[$()*+.?[\\\]^{|}/]/g, '\\$&')).filter(Boolean);
  return escaped.length
    ? new RegExp(`(?<![\\p{L}\\p{N}])(?:${escaped.join('|')})(?:e?s)?[^\\p{L}\\p{N}]*$`, 'iu')
    : undefined;
}

/**
 * Picks each next token, with the checkpoint's repetition penalty and the request's sampling and banned words.
 * With none of those there is no chooser, and the likeliest token is the one.
 */
export function chooser({ settings, banned = [] }: Request, penalty: number, promptIds: number[], answer: Transcript) {
  const sampling = settings.sampling?.temperature ? settings.sampling : undefined;
  const random = seededRandom(sampling?.seed ?? 0);
  const ban = banPattern(banned);
  if (penalty === 1 && !sampling && !ban) return undefined;
  const completesBan = (id: number) =>
    ban?.test(answer.text + answer.peek(id)) && /[\p{L}\p{N}]/u.test(answer.peek(id));

  return (raw: Float32Array): number => {
    const logits = raw.slice();
    for (const id of new Set([...promptIds, ...answer.ids])) logits[id] *= logits[id] > 0 ? 1 / penalty : penalty;
    for (;;) {
      const id = sampling ? sample(logits, sampling, random) : argmax(logits);
      if (!completesBan(id)) return id;
      logits[id] = -Infinity;
    }
  };
}
