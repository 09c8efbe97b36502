import { html, nothing } from 'lit';
import { ifDefined } from 'lit/directives/if-defined.js';
import type { TokenRange } from '../../core/run/experiments';
import { visible } from './format';

export interface Word {
  text: string;
  /** From −1 to 1: the strength of its background, and which of two hues. */
  tint?: number;
  /** The class of its underline. */
  mark?: string;
  /** Whether the underline goes on from the word before. */
  continues?: boolean;
  /** Shown after it. */
  badge?: string;
  /** What its colour or mark says, in words. */
  note?: string;
}

export interface WordsOptions {
  selected: TokenRange;
  onPick: (word: number, extend: boolean) => void;
  onDrag?: (words: TokenRange) => void;
  onHover?: (word?: number) => void;
}

function wordAt(target: EventTarget | null): number | undefined {
  const index = (target as HTMLElement).closest<HTMLElement>('[data-token]')?.dataset.token;
  return index === undefined ? undefined : Number(index);
}

/** The browser's own selection does the dragging, so the text can be copied too. */
function draggedWords(list: HTMLElement): TokenRange | undefined {
  const selection = getSelection();
  if (!selection || selection.isCollapsed) return undefined;
  const dragged = selection.getRangeAt(0);
  const touched = [...list.querySelectorAll('[data-token]')].filter((word) => {
    const text = word.lastChild as Text;
    return (
      dragged.comparePoint(text, text.length) >= 0 &&
      dragged.comparePoint(text, 0) <= 0 &&
      !(dragged.startContainer === text && dragged.startOffset === text.length) &&
      !(dragged.endContainer === text && dragged.endOffset === 0)
    );
  });
  return touched.length > 0 ? { first: wordAt(touched[0])!, last: wordAt(touched.at(-1)!)! } : undefined;
}

function option({ text, tint, mark = '', continues, badge, note }: Word, index: number, { first, last }: TokenRange) {
  const selected = index >= first && index <= last;
  // A word's leading space stays outside its highlight, unless it joins two parts of one.
  const joined = continues || (selected && index > first) || !text.trim();
  const shown = joined ? text : text.trimStart();
  const hue = tint === undefined ? '' : tint < 0 ? 'tinted negative' : 'tinted';
  // prettier-ignore
  return html`${index > 0 ? text.slice(0, text.length - shown.length) : ''}<span
    role="option"
    id="token-${index}"
    data-token=${index}
    class="word ${mark} ${hue}"
    aria-selected=${selected}
    aria-label=${note ? `${visible(text)}, ${note}` : visible(text)}
    title=${ifDefined(note)}
    .style=${tint === undefined ? '' : `--tint: ${Math.abs(tint).toFixed(2)}`}
  >${shown}</span>${badge ? html`<span class="flag" aria-hidden="true" data-text=${badge}></span>` : nothing}`;
}

/** An answer whose tokens can be chosen. */
export function words(label: string, list: Word[], { selected, onPick, onDrag, onHover }: WordsOptions) {
  const clicked = (event: MouseEvent) => {
    const dragged = !event.shiftKey && draggedWords(event.currentTarget as HTMLElement);
    const word = wordAt(event.target);
    if (dragged && onDrag) onDrag(dragged);
    else if (word !== undefined) onPick(word, event.shiftKey);
  };
  const entered = (event: PointerEvent) => {
    const word = wordAt(event.target);
    if (word !== undefined && !event.buttons) onHover?.(word);
  };
  // prettier-ignore
  return html`<div
    class="words ${selected.last > selected.first ? 'spanning' : ''}"
    dir="auto"
    role="listbox"
    tabindex="0"
    aria-label=${label}
    aria-orientation="horizontal"
    aria-multiselectable=${!!onDrag}
    aria-activedescendant="token-${selected.last}"
    @mouseup=${clicked}
    @pointerover=${entered}
    @pointerleave=${() => onHover?.()}
  >${list.map((word, index) => option(word, index, selected))}</div>`;
}

/** Scrolls the answer, and never the page, to a word. */
export function revealWord(root: HTMLElement, index: number): void {
  const list = root.querySelector('.words');
  const word = list?.querySelector(`#token-${index}`)?.getBoundingClientRect();
  if (!list || !word) return;
  const { top, bottom } = list.getBoundingClientRect();
  list.scrollTop += Math.min(0, word.top - top - word.height) + Math.max(0, word.bottom - bottom + word.height);
}
