// Styles are bound as `.style`, a property: the content security policy forbids the attribute.
import '@vscode-elements/elements/dist/vscode-button/index.js';
import { html, nothing } from 'lit';
import { ifDefined } from 'lit/directives/if-defined.js';
import { live } from 'lit/directives/live.js';
import { icon, type Icon } from './icons';

interface ButtonOptions {
  icon?: Icon;
  hint?: string;
  disabled?: boolean;
}

export function button(label: string, act: () => void, options: ButtonOptions & { primary?: boolean } = {}) {
  return html`<vscode-button
    class="action"
    ?secondary=${!options.primary}
    ?disabled=${options.disabled}
    aria-disabled=${options.disabled ?? false}
    title=${ifDefined(options.hint)}
    @click=${act}
    >${options.icon ? icon(options.icon) : nothing}<span>${label}</span></vscode-button
  >`;
}

/** A flat button, as in a title bar. `iconOnly` keeps the label for screen readers and the tooltip. */
export function tool(
  label: string,
  act: () => void,
  options: ButtonOptions & { iconOnly?: boolean; pressed?: boolean } = {},
) {
  return html`<button
    class="tool action"
    aria-label=${label}
    aria-pressed=${ifDefined(options.pressed)}
    title=${options.hint ?? label}
    ?disabled=${options.disabled}
    @click=${act}
  >
    ${options.icon ? icon(options.icon) : nothing}${options.iconOnly ? nothing : html`<span class="label">${label}</span>`}
  </button>`;
}

export const link = (label: string, act: () => void) =>
  html`<button class="link action" @click=${act}>${label}</button>`;

export type Choices<T extends string> = Record<T, [label: string, hint: string]>;

/** Radio buttons that look like tabs. */
export function choice<T extends string>(
  name: string,
  choices: Choices<T>,
  chosen: T | undefined,
  choose: (value: T) => void,
) {
  return html`<div class="choice" role="radiogroup" aria-label=${name}>
    ${(Object.keys(choices) as T[]).map(
      (value) =>
        html`<label class=${value === chosen ? 'chosen' : ''} title=${choices[value][1]}>
          <input type="radio" name=${name} .checked=${live(value === chosen)} @change=${() => choose(value)} />
          ${choices[value][0]}
        </label>`,
    )}
  </div>`;
}

interface SectionOptions {
  open?: boolean;
  /** Shown beside the title. */
  aside?: string;
  onToggle?: (open: boolean) => void;
}

/** Folds like a view in the side bar. */
export function section(title: string, body: unknown, { open = false, aside, onToggle }: SectionOptions = {}) {
  const toggled = (event: Event) => onToggle?.((event.target as HTMLDetailsElement).open);
  return html`<details class="section" ?open=${open} @toggle=${toggled}>
    <summary>${icon('chevronRight')}<span class="heading">${title}</span><span class="aside">${aside}</span></summary>
    <div class="section-body">${body}</div>
  </details>`;
}

export function notice(kind: 'info' | 'warning' | 'error', text: unknown, actions: unknown = nothing) {
  return html`<div class="notice ${kind}" role=${kind === 'error' ? 'alert' : 'status'}>
    ${icon(kind)}<span class="notice-text">${text}</span>${actions}
  </div>`;
}
