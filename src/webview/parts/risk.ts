import { html } from 'lit';
import { riskLevel, riskText, SCOPE, type Judged, type Verdict } from '../../core/run/verdict';
import { icon } from './icons';

const LEVEL_ICONS = { high: 'warning', medium: 'question', low: 'check' } as const;
const VERDICT_ICONS = { doubtful: 'warning', unchecked: 'circleSlash', clean: 'pass' } as const;

/** An icon and a figure, since colour alone must never carry the risk. */
export function riskBadge(mention: Judged, threshold: number, label = '') {
  const level = riskLevel(mention, threshold);
  return html`<span class="badge ${level}">${icon(LEVEL_ICONS[level])}${label} ${riskText(mention, threshold)}</span>`;
}

export function verdictBadge({ status, text }: Verdict) {
  return html`<span class="verdict ${status}" title=${SCOPE}>${icon(VERDICT_ICONS[status])}${text}</span>`;
}

export function reasonList(reasons: string[]) {
  return html`<ul class="reasons">
    ${reasons.map((reason) => html`<li>${reason}</li>`)}
  </ul>`;
}
