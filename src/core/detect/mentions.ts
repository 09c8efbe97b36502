import type { Span } from '../geometry';
import type { Mention } from '../run/run';
import { withoutDenied } from './words/denial';
import { isPlural, singular } from './words/lexicon';
import { UNCOUNTABLE } from './words/lists';
import { isEnglish, splitWords } from './words/split';
import { findThings } from './words/things';

export type FoundMention = Pick<Mention, 'start' | 'end' | 'text' | 'object' | 'kind'>;

const NOT_ENGLISH = 'The answer does not look like English, so automatic marking of objects is off.';
const EXISTENCE_QUESTION =
  /\b(?:(?:is|are) there|(?:do|can) you see|does (?:the|this) (?:image|picture|photo) (?:contain|show|have|include)) ([^.?!\n]+)/i;
const PLACE = /\s+(?:visible |present )?(?:in|on) (?:the|this) (?:image|picture|photo)\b.*/i;
const ARTICLE = /^(?:an?|the|any|some) /;

/**
 * The answer's claims that a physical thing is there, and the `spans` asked for, in the answer's order.
 * With `only`, an object is left out unless it has one of those words, which are singular.
 */
export function findMentions(
  answer: string,
  question: string,
  spans: Span[],
  only?: string[],
): { mentions: FoundMention[]; unchecked?: string } {
  const english = isEnglish(answer);
  const isWanted = ({ object }: FoundMention) =>
    !only || object.split(' ').some((word) => only.includes(singular(word)));
  const found = english ? [...agreement(answer, question), ...objectsIn(answer).filter(isWanted)] : [];
  const asked = spans
    .filter(({ start, end }) => !found.some((mention) => mention.start === start && mention.end === end))
    .map(({ start, end }): FoundMention => {
      const text = answer.slice(start, end);
      return { start, end, text, object: objectName(text), kind: 'span' };
    });
  const mentions = [...found, ...asked].sort((a, b) => a.start - b.start);
  return english ? { mentions } : { mentions, unchecked: NOT_ENGLISH };
}

/** Singular and in lower case, as a mention's `object`. */
export function objectName(text: string): string {
  return singular(nounPhrase(text));
}

/** The self-check's question, and the object's place in it. */
export function checkQuestion(mention: Pick<FoundMention, 'text' | 'object' | 'kind'>): { text: string; word: Span } {
  const noun = mention.kind === 'answer' ? mention.object : nounPhrase(mention.text);
  const opening = isPlural(noun) ? 'Are there ' : `Is there ${articleFor(noun)}`;
  return {
    text: `${opening}${noun} in the image?`,
    word: { start: opening.length, end: opening.length + noun.length },
  };
}

/** With its space. */
export function articleFor(noun: string): string {
  if (UNCOUNTABLE.has(noun.slice(noun.lastIndexOf(' ') + 1))) return '';
  return /^(?!uni|ut|uk|eu|ewe|one)[aeiou]|^(hour|suv)/.test(noun) ? 'an ' : 'a ';
}

/** What "Is there a …?" asks about, if that is the question. */
export function askedObject(question: string): string | undefined {
  const phrase = EXISTENCE_QUESTION.exec(question)?.[1].replace(PLACE, '');
  if (!phrase) return undefined;
  const bare = /^(?:an?|any) [\p{L}-]+(?: [\p{L}-]+)?$/iu.test(phrase) ? objectName(phrase) : undefined;
  return objectsIn(phrase)[0]?.object ?? bare;
}

/** The place of the "yes" that an answer starts with. */
export function leadingYes(answer: string): Span | undefined {
  const match = /^\W*(?:answer:\W*)?yes\b/i.exec(answer);
  return match ? { start: match[0].length - 3, end: match[0].length } : undefined;
}

function nounPhrase(text: string): string {
  return text.toLowerCase().replace(/\s+/g, ' ').trim().replace(ARTICLE, '');
}

function objectsIn(text: string): FoundMention[] {
  const words = splitWords(text);
  const texts = words.map((word) => word.text);
  return withoutDenied(texts, findThings(texts)).map(({ from, to }) => {
    const [start, end] = [words[from].start, words[to - 1].end];
    return {
      start,
      end,
      text: text.slice(start, end),
      object: singular(texts.slice(from, to).join(' ')),
      kind: 'object',
    };
  });
}

function agreement(answer: string, question: string): FoundMention[] {
  const yes = leadingYes(answer);
  const object = yes && askedObject(question);
  return object ? [{ ...yes, text: answer.slice(yes.start, yes.end), object, kind: 'answer' }] : [];
}
