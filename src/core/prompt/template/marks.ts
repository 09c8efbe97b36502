// Marks go into a template's own text before it is rendered. In the output they say which line each piece came from,
// and which colons and brackets the author wrote: an input's value has none, so it can never be a role or an image.
import type { Range } from '../prompt';
import type { Path } from '../source';
import type { Language } from './format';

/** What a mark in the output can stand for. */
export type Insert =
  { image: string; range?: Range } | { role: unknown } | { thread: unknown; path: Path } | { unsupported: string };

// Unicode's noncharacters, which no text needs. The first three are followed by a number and END.
export const AT = '\ufdd0'; // an offset in the file
export const INSERT = '\ufdd1'; // an index among the inserts
export const BANG = '\ufdd2'; // the ! of a Markdown image, and its offset
export const END = '\ufdd3';
export const COLON = '\ufdd4'; // a colon that may end a role line
const BRACE = '\ufdd5'; // a { inside Jinja's raw block

export const withoutMarks = (text: string) => text.replace(/[\ufdd0-\ufdd5]/g, '\ufffd');

const OFFSETS = new RegExp(`${AT}\\d+${END}`, 'g');
const BANGS = new RegExp(`${BANG}\\d+${END}`, 'g');

export const withoutOffsets = (text: string) => text.replace(OFFSETS, '');

/** The text as the author or the input had it. */
export function restore(text: string): string {
  return withoutOffsets(text).replace(BANGS, '!').replaceAll(COLON, ':').replaceAll(BRACE, '{');
}

export interface MarkedTemplate {
  text: string;
  /** The tags that print something, by their offsets in the file. */
  tags: Map<number, string>;
}

/** `start` is the body's offset in its file. */
export function markTemplate(body: string, start: number, language: Language): MarkedTemplate {
  const tags = new Map<number, string>();
  const pieces: string[] = [];
  let [cursor, previous] = [0, ''];
  const literalUpTo = (end: number) => {
    // `{{item.role}}:` is how templates write a history. No other value may name a role.
    const afterValue = language.printing.test(previous) && !/role/i.test(previous);
    return markLiteral(body.slice(cursor, end), start + cursor, afterValue);
  };

  for (const { 0: tag, index } of body.matchAll(language.tag)) {
    let literal = literalUpTo(index);
    if (language.printing.test(tag)) {
      tags.set(start + index, tag);
      // A tag that trims the white space before it must still reach it.
      const place = /^{{[-~]/.test(tag) ? literal.trimEnd().length : literal.length;
      literal = `${literal.slice(0, place)}${AT}${start + index}${END}${literal.slice(place)}`;
    }
    pieces.push(literal, markRaw(tag, start + index));
    [cursor, previous] = [index + tag.length, tag];
  }
  return { text: pieces.join('') + literalUpTo(body.length), tags };
}

/** Marks touch the text and not the white space around it, so that trimming works as it would without them. */
function markLiteral(literal: string, start: number, afterValue: boolean): string {
  return literal.replace(/\S[^\n]*/g, (line, offset: number) => {
    const mayEndRole = !(afterValue && line.startsWith(':'));
    const marked = line
      .replace(/!(?=\[)/g, (_, column: number) => `${BANG}${start + offset + column}${END}`)
      .replace(/:(?=\s*$)/, mayEndRole ? COLON : ':');
    return `${AT}${start + offset}${END}${marked}`;
  });
}

/** The Jinja library has no raw block, so one becomes a block that always holds, around text without braces. */
function markRaw(tag: string, start: number): string {
  const [, opening, text, closing] = /^({%-?\s*raw\s*-?%})([^]*)({%-?\s*endraw\s*-?%})$/.exec(tag) ?? [];
  if (!opening) return tag;
  const marked = markLiteral(text, start + opening.length, false).replaceAll('{', BRACE);
  return opening.replace('raw', 'if true') + marked + closing.replace('endraw', 'endif');
}
