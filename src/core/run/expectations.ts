import { z } from 'zod';
import type { Span } from '../geometry';
import type { RunSummary } from './run';

const phrase = z.preprocess((value) => (typeof value === 'number' ? `${value}` : value), z.string().trim().min(1));
const phrases = z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(phrase));

export const expectationsSchema = z.strictObject({
  maxRisk: z.number().min(0).max(1).optional().describe('No object in the answer may have a higher risk (0 to 1).'),
  mentions: phrases.optional().describe('Words that the answer must have, in any letter case, singular or plural.'),
  never: phrases.optional().describe('Words that the answer must not have, in any letter case, singular or plural.'),
});

export type Expectations = z.infer<typeof expectationsSchema>;

export interface Failure {
  expectation: keyof Expectations;
  message: string;
  /** The token to open, where the fault lies at one. */
  token?: number;
}

/** Empty if the run meets every expectation. */
export function checkExpectations(run: RunSummary, { maxRisk, mentions = [], never = [] }: Expectations): Failure[] {
  const failures = maxRisk === undefined ? [] : riskFailures(run, maxRisk);
  for (const word of mentions) {
    if (!findPhrase(run, word)) failures.push({ expectation: 'mentions', message: `“${word}” is not mentioned` });
  }
  for (const word of never) {
    const span = findPhrase(run, word);
    if (span) failures.push({ expectation: 'never', message: `“${word}” is mentioned`, token: tokensIn(run, span)[0] });
  }
  return failures;
}

function riskFailures({ unchecked, mentions }: RunSummary, maxRisk: number): Failure[] {
  if (unchecked) return [{ expectation: 'maxRisk', message: `The risk is unknown. ${unchecked}` }];
  return mentions
    .filter(({ risk, object }, i) => risk > maxRisk && mentions.findIndex((first) => first.object === object) === i)
    .map(({ object, risk, calibrated, token }) => ({
      expectation: 'maxRisk',
      message: `“${object}” has ${calibrated ? 'a' : 'an uncalibrated'} risk of ${risk.toFixed(3)}, over ${maxRisk}`,
      token,
    }));
}

/** The indices of the tokens that a part of the answer touches. */
export function tokensIn({ tokens }: RunSummary, span: Span): number[] {
  return tokens.flatMap(({ start, end }, token) => (start < span.end && end > span.start ? [token] : []));
}

/** Where the answer first has a phrase: as whole words, or as the object of a mention ("men", or a yes). */
export function findPhrase({ answer, mentions }: RunSummary, phrase: string): Span | undefined {
  const wanted = wordsOf(phrase);
  const words = wordsOf(answer);
  const at = words.findIndex((_, first) => wanted.every(({ text }, i) => sameNoun(text, words[first + i]?.text ?? '')));
  if (wanted.length > 0 && at >= 0) return { start: words[at].start, end: words[at + wanted.length - 1].end };
  return mentions.find(({ object }) => sameNoun(object, phrase.toLowerCase()));
}

/** In scripts without spaces each character is a word. So is each sign, but a hyphen only separates. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{sc=Latin}\p{M}\p{N}]+|[\p{L}\p{M}]+|[^\s-]/gu;

function wordsOf(text: string): (Span & { text: string })[] {
  return Array.from(text.matchAll(WORD), ({ 0: word, index }) => ({
    text: word.normalize().toLowerCase(),
    start: index,
    end: index + word.length,
  }));
}

const plurals = (noun: string) => [
  `${noun}s`,
  noun.replace(/(s|x|z|ch|sh|o)$/, '$1es'),
  noun.replace(/y$/, 'ies'),
  noun.replace(/(?<=[al])f$|fe$/, 'ves'),
];
const sameNoun = (a: string, b: string) => a === b || (!!b && (plurals(a).includes(b) || plurals(b).includes(a)));
