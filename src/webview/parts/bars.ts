import { html } from 'lit';
import { ifDefined } from 'lit/directives/if-defined.js';
import { percent } from '../../core/run/verdict';

export interface Bar {
  label: unknown;
  /** The bar's length, from 0 to 1. */
  share: number;
  /** In place of the share as a percentage. */
  figure?: string;
  emphasised?: boolean;
  /** Makes the row a button. */
  action?: { hint: string; act: () => void };
}

export function bars(label: string, rows: Bar[]) {
  return html`<ul class="bars" aria-label=${label}>
    ${rows.map(({ label, share, figure = percent(share), emphasised, action }) => {
      const cells = html`<span class="bar-label">${label}</span>
        <span class="bar"><span .style=${`width: ${100 * share}%`}></span></span>
        <span class="figure">${figure}</span>`;
      return html`<li class=${ifDefined(emphasised ? 'emphasised' : undefined)}>
        ${action ? html`<button title=${action.hint} @click=${action.act}>${cells}</button>` : html`<div>${cells}</div>`}
      </li>`;
    })}
  </ul>`;
}
