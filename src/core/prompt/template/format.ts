import type { Span } from '../../geometry';
import type { Path } from '../source';
import type { Budget } from './budget';
import type { Insert } from './marks';

export interface Input {
  /** Prompty's kinds, of which `image` and `thread` are not text. */
  kind?: string;
  required?: boolean;
  value?: unknown;
  /** Where the value is, or would be, in the front matter. */
  path: Path;
}

/** What sets one templated format apart from another. */
export interface TemplateFormat {
  inputs: Map<string, Input>;
  language: Language;
  /** The role of text that comes before any is named. */
  firstRole: 'system' | 'user';
  /** Where the hosted model's decoding options are. */
  optionPaths: Path[];
  /** Prompty has role lines, Markdown images and `${env:}`. */
  prompty?: { version: 1 | 2 };
}

export interface RenderContext {
  values: Record<string, unknown>;
  budget: Budget;
  /** Gives the text that stands for a role or an image in the output. */
  insert(item: Insert): string;
  /** Takes the names that were looked up and had no value. */
  missing: Set<string>;
}

export interface Language {
  /** Matches each tag. An unclosed one runs to the end, which keeps the search linear. */
  tag: RegExp;
  /** Matches the tags that print something. */
  printing: RegExp;
  /** The first syntax error, with offsets in `body`. */
  fault(body: string): (Span & { message: string }) | undefined;
  compile(marked: string): (context: RenderContext) => string;
}
