import type { Span } from '../../core/geometry';
import type { Tokenizer } from './tokenizer';

/**
 * The text of a growing list of tokens, with each token's place in it. A token's text depends on its neighbours: a
 * first token may lose its space, and a token may end inside a character, which then belongs to the one that ends it.
 */
export class Transcript {
  text = '';
  readonly ids: number[] = [];
  readonly spans: Span[] = [];
  /** Tokens from `context` to `settled` are decoded again before each new one. Those after `settled` are pending. */
  private context = 0;
  private settled = 0;
  /** How much of the pending tokens' text is already in `text`. */
  private shown = 0;

  constructor(private readonly tokenizer: Pick<Tokenizer, 'decode'>) {}

  static of(tokenizer: Pick<Tokenizer, 'decode'>, ids: number[]): Transcript {
    const transcript = new Transcript(tokenizer);
    for (const id of ids) transcript.push(id);
    return transcript.close();
  }

  /** The text that `id` would add. */
  peek(id: number): string {
    return this.pendingText(id).slice(this.shown);
  }

  /** Adds a token, and returns the text that it completes. */
  push(id: number): string {
    const pending = this.pendingText(id);
    const unfinished = pending.endsWith('\uFFFD');
    const added = (unfinished ? pending.replace(/\uFFFD+$/, '') : pending).slice(this.shown);
    this.ids.push(id);
    this.spans.push({ start: this.text.length, end: this.text.length + added.length });
    this.text += added;
    this.shown = unfinished ? this.shown + added.length : 0;
    if (!unfinished) [this.context, this.settled] = [this.settled, this.ids.length];
    return added;
  }

  /** Ends the text. Bytes that never became a character go to the last token, as replacement marks. */
  close(): this {
    const last = this.spans.at(-1);
    if (!last || this.settled === this.ids.length) return this;
    this.text += this.pendingText().slice(this.shown);
    last.end = this.text.length;
    [this.context, this.settled, this.shown] = [this.settled, this.ids.length, 0];
    return this;
  }

  /** The first and last token that make up a span, with those that only began its first character. */
  tokensOf({ start, end }: Span): { first: number; last: number } {
    const first = this.spans.findIndex((span) => span.end > start || span.start === start);
    return { first, last: this.spans.findLastIndex((span) => span.start < end && span.end > span.start) };
  }

  private pendingText(...next: number[]): string {
    const before = this.tokenizer.decode(this.ids.slice(this.context, this.settled));
    return this.tokenizer.decode([...this.ids.slice(this.context), ...next]).slice(before.length);
  }
}
