// Plain words for what moved a risk. A signal is named only if its push really went the verdict's way.
import { percent } from '../run/verdict';
import type { Block } from './features';
import { sigmoid } from './statistics';

/** Each block's share of the log-odds of "invented". */
export type Pushes = Partial<Record<Block, number>>;

const MOST_REASONS = 3;
/** Log-odds. Weaker pushes are left out, unless one of them is the strongest. */
const WEAKEST_PUSH = 0.25;

/** For a doubtful mention, and for a supported one. */
const WORDS: Record<Exclude<Block, 'selfCheck'>, [string, string]> = {
  ads: ['its attention is spread as for invented objects (ADS)', 'its attention gathers as for real objects (ADS)'],
  cgc: ['no patch resembles it much (CGC)', 'some patches resemble it closely (CGC)'],
  heads: [
    'while writing it, the heads used the image as they do for invented objects',
    'while writing it, the heads used the image as they do for real objects',
  ],
  confidence: ['the model chose the word with little confidence', 'the model chose the word with confidence'],
  lens: ['no patch reads as this word in the late layers', 'a patch reads as this word in the late layers'],
  checkCgc: [
    'asked about it, the model finds no patch like it (CGC)',
    'asked about it, the model finds patches like it (CGC)',
  ],
  checkHeads: [
    'asked about it, the heads search the image as they do for absent objects',
    'asked about it, the heads settle on the image as they do for present objects',
  ],
};

function selfCheckWords(logit: number, doubtful: boolean): string {
  const chance = `${percent(sigmoid(logit))} yes`;
  if (doubtful) return `asked directly, the model ${logit < 0 ? 'says no' : 'is less sure than usual'} (${chance})`;
  return `asked directly, the model ${logit > 0 ? 'says yes' : 'does not rule it out'} (${chance})`;
}

/** Strongest first. `logit` is the self-check's. */
export function reasonsFor(pushes: Pushes, flagged: boolean, logit: number): string[] {
  const ranked = Object.entries(pushes)
    .map(([block, push]) => ({ block: block as Block, strength: flagged ? push : -push }))
    .sort((a, b) => b.strength - a.strength);
  const reasons = ranked
    .filter(({ strength }, i) => strength > (i === 0 ? 0 : WEAKEST_PUSH))
    .slice(0, MOST_REASONS)
    .map(({ block }) => (block === 'selfCheck' ? selfCheckWords(logit, flagged) : WORDS[block][flagged ? 0 : 1]));
  return reasons.length > 0 ? reasons : ["no signal stands out, so the risk is near the model's usual rate"];
}
