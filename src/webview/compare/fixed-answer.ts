import { html, nothing } from 'lit';
import { mapChange, type Pair, type TokenChange } from '../../core/run/compare';
import { byImage } from '../../core/run/maps';
import type { Run } from '../../core/run/run';
import { percent, riskText } from '../../core/run/verdict';
import { choice, type Choices } from '../parts/controls';
import { decimal, finePercent, likelihood, likelihoodChange, points, signed, visible } from '../parts/format';
import { words } from '../parts/words';
import { heatmap } from '../picture/heatmap';
import { photo, photos } from '../picture/photo';
import { differenceScale, heatScale, legend, type Scale } from '../picture/scale';
import { SIDE_NAMES, SIDES } from './sides';

export type Change = 'probability' | 'risk' | 'map';

const CHANGES: Choices<Change> = {
  probability: ['Probability', 'The change in each token’s probability'],
  risk: ['Risk', 'The change in each object’s risk'],
  map: ['Map', 'How much of each token’s map moved'],
};

interface FixedAnswer {
  runs: Pair<Run>;
  tokens: TokenChange[];
  token: number;
  change: Change;
  choose: (chosen: { token?: number; change?: Change }) => void;
}

const rise = ({ before, after }: Pair<number>) => after - before;

function amountOf({ probability, mention, mapShift }: TokenChange, change: Change): number | undefined {
  return { probability: rise(probability), risk: mention && mention.after.risk - mention.before.risk, map: mapShift }[
    change
  ];
}

function figures(runs: Pair<Run>, { text, probability, mention, ads, cgc }: TokenChange) {
  const row = (
    name: string,
    values: Pair<number>,
    format: (value: number) => string,
    change = signed(rise(values), decimal),
  ) => [name, format(values.before), format(values.after), change];
  const rows = [
    row('Probability', probability, likelihood, likelihoodChange(probability.before, probability.after)),
    mention && [
      'Risk',
      ...SIDE_NAMES.map((side) => riskText(mention[side], runs[side].detector.threshold)),
      mention.before.calibrated && mention.after.calibrated
        ? points(mention.after.risk - mention.before.risk)
        : 'uncalibrated',
    ],
    row('CGC', cgc, decimal),
    row('ADS', ads, decimal),
  ];
  return html`<table class="figures">
    <thead>
      <tr>
        ${[`“${visible(text)}”`, 'Before', 'After', 'Change'].map((name) => html`<th scope="col">${name}</th>`)}
      </tr>
    </thead>
    <tbody>
      ${rows.map(
        (cells) =>
          cells &&
          html`<tr>
            <th scope="row">${cells[0]}</th>
            ${cells.slice(1).map((cell) => html`<td>${cell}</td>`)}
          </tr>`,
      )}
    </tbody>
  </table>`;
}

function maps(runs: Pair<Run>, token: TokenChange) {
  const change = mapChange(runs, token);
  if (!change) return html`<p class="muted">Maps are compared only where both runs have the same number of images.</p>`;
  const panel = (name: string, { images }: Run, map: Float32Array, scale: Scale, format = finePercent) => {
    const figures = byImage(map, images).map((values, i) =>
      photo(images[i], { map: heatmap({ values, grid: images[i].grid, scale, look: 'smooth' }) }),
    );
    return html`<div role="group" aria-label="${name} map">
      ${photos(figures)}
      <div class="map-caption"><strong>${name}</strong>${legend(scale, format)}</div>
    </div>`;
  };
  return html`<div class="triptych">
      ${SIDE_NAMES.map((side) => panel(SIDES[side], runs[side], change[side], heatScale(change[side])))}
      ${panel('Difference', runs.after, change.difference, differenceScale(change.difference), (value) => signed(value, finePercent))}
    </div>
    <p class="muted">
      ${token.mention ? 'Evidence' : 'Attention in the middle layers'}: ${percent(token.mapShift ?? 0)} of it moved,
      from blue to red.
    </p>`;
}

/** One answer under both runs: how each token changed, and the chosen one's figures and maps. */
export function fixedAnswer({ runs, tokens, token, change, choose }: FixedAnswer) {
  const format = change === 'map' ? percent : points;
  const amounts = tokens.map((token) => amountOf(token, change));
  // A floor keeps rounding noise from looking like a change.
  const reach = amounts.reduce<number>((most, amount = 0) => Math.max(most, Math.abs(amount)), 0.1);
  const list = amounts.map((amount, i) => ({
    text: tokens[i].text,
    ...(amount !== undefined && { tint: amount / reach, note: format(amount) }),
  }));
  return html`<section class="fixed" aria-label="Token by token">
    <div class="pane-bar">
      <h2 class="heading">Token by token</h2>
      ${choice('Colour by the change in', CHANGES, change, (change) => choose({ change }))}
    </div>
    <div class="sides">
      <div>
        ${words('The earlier answer', list, { selected: { first: token, last: token }, onPick: (token) => choose({ token }) })}
        <div class="tint-key">
          <span class="muted">The earlier answer, under both runs</span>
          <span class="legend"
            >${format(change === 'map' ? 0 : -reach)}<span class="ramp tint ${change === 'map' ? '' : 'signed'}"></span
            >${format(reach)}</span
          >
        </div>
      </div>
      ${figures(runs, tokens[token])}
    </div>
    ${runs.after.images.length > 0 ? maps(runs, tokens[token]) : nothing}
  </section>`;
}
