import type { Span } from '../../geometry';
import { sum } from '../../math';
import { isEnglishWord } from './lexicon';

/** A word in lower case, a number, a clitic ("'s", "n't"), a line end or a punctuation mark. */
export interface Word extends Span {
  text: string;
}

const WORD =
  /\p{L}+(?=n['’]t\b)|n['’]t\b|(?<=\p{L})['’](?:s|re|m|ve|ll|d)\b|[\p{L}\p{M}\d]+(?:-[\p{L}\p{M}\d]+)*|[^\s*_`]|\n/giu;

export function splitWords(text: string): Word[] {
  return [...text.matchAll(WORD)].map(({ 0: word, index }) => ({
    text: word.toLowerCase().replace('’', "'"),
    start: index,
    end: index + word.length,
  }));
}

/** Whether two thirds of the words are English. Names and quotations, such as a sign's text, do not count against it. */
export function isEnglish(text: string): boolean {
  const unquoted = text.replace(/["“][^"“”\n]{1,80}["”]/g, ' ');
  const words = (/\p{L}/u.test(unquoted) ? unquoted : text).match(/[\p{L}\p{M}]+/gu) ?? [];
  const english = words.map((word) => isEnglishWord(word.toLowerCase()));
  const foreign = words.filter((word, i) => !english[i] && !(i > 0 && /^\p{Lu}/u.test(word)));
  // Chinese, Japanese and Thai put no spaces between words, so a long run counts as several.
  const foreignWords = sum(foreign.map((word) => (/[a-z]/i.test(word) ? 1 : Math.ceil(word.length / 2))));
  return 2 * foreignWords <= english.filter(Boolean).length;
}
