import type { Span } from '../geometry';
import { LIMITS } from '../limits';
import type { Position, Problem, ProblemCode, Range } from './prompt';

/** Keys and indices that lead to a value in YAML or JSON. */
export type Path = PropertyKey[];

/** Where a value, or its key, is written. For one that is not there, the nearest that holds it. */
export type Locate = (path: Path, part?: 'key') => Range;

/** A prompt's text with plain line ends, which turns offsets into positions. */
export class Source {
  readonly text: string;
  private readonly lineStarts: number[];

  /** `firstLine` is where the text starts in its file. */
  constructor(
    text: string,
    private readonly firstLine = 0,
  ) {
    if (hasMore(text, /[\n\r,[]/g, LIMITS.promptValues)) {
      const top = { line: firstLine, character: 0 };
      throw new Fatal('limit', overLimit('The text', LIMITS.promptValues, 'lines and values'), {
        start: top,
        end: top,
      });
    }
    this.text = text.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
    this.lineStarts = [0];
    for (let end = -1; (end = this.text.indexOf('\n', end + 1)) >= 0;) this.lineStarts.push(end + 1);
  }

  position(offset: number): Position {
    let [low, high] = [0, this.lineStarts.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.lineStarts[middle] <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: this.firstLine + low, character: offset - this.lineStarts[low] };
  }

  offset({ line, character }: Position): number {
    return this.lineStarts[line - this.firstLine] + character;
  }

  /** Without `end`, to the end of the line. */
  range(start: number, end?: number): Range {
    const first = this.position(start);
    const nextLine = this.lineStarts[first.line - this.firstLine + 1] ?? this.text.length + 1;
    return { start: first, end: this.position(end ?? nextLine - 1) };
  }
}

/** Where a part of a given answer stands in the file's text, if it can be told. Escapes and templates may hide it. */
export function rangeInAnswer(fileText: string, answer: { text: string; range: Range }, span: Span): Range | undefined {
  const source = new Source(fileText);
  const start = source.offset(answer.range.start);
  const word = answer.text.slice(span.start, span.end);
  const written = source.text.slice(start, source.offset(answer.range.end)).split(word);
  if (!word || written.length !== answer.text.split(word).length) return undefined;
  const before = written.slice(0, answer.text.slice(0, span.start).split(word).length).join(word);
  return source.range(start + before.length, start + before.length + word.length);
}

type Details = Pick<Problem, 'subject' | 'replacement'>;

export function error(code: ProblemCode, message: string, range: Range, details?: Details): Problem {
  return { severity: 'error', code, message, range, ...details };
}

export function warning(code: ProblemCode, message: string, range: Range, details?: Details): Problem {
  return { ...error(code, message, range, details), severity: 'warning' };
}

export const isError = ({ severity }: Problem) => severity === 'error';

/** Carries a problem after which reading cannot go on. */
export class Fatal extends Error {
  readonly problem: Problem;

  constructor(...problem: Parameters<typeof error>) {
    super(problem[1]);
    this.problem = error(...problem);
  }
}

export const overLimit = (what: string, limit: number, unit: string) =>
  `${what} is over the limit of ${limit.toLocaleString('en')} ${unit}.`;

/** Whether a pattern matches more than `limit` times. It bounds a parser's work before the parser starts. */
export function hasMore(text: string, pattern: RegExp, limit: number): boolean {
  let count = 0;
  while (text.length > limit && count <= limit && pattern.test(text)) count++;
  return count > limit;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function valueAt(root: unknown, path: Path): unknown {
  return path.reduce((value, key) => (value as Record<PropertyKey, unknown> | undefined)?.[key], root);
}
