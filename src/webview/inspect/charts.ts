import { html, nothing, svg } from 'lit';
import { mean, range } from '../../core/math';
import { tokensOf } from '../../core/run/maps';
import type { Band } from '../../core/run/run';
import { clip } from '../../core/text';
import { section } from '../parts/controls';
import { decimal } from '../parts/format';
import { heatScale, placeOn } from '../picture/scale';
import type { Inspection } from './inspection';

const SIGNALS = { ads: ['ADS', 'low is focused'], cgc: ['CGC', 'high is grounded'] };

/** Bands were measured at the post row, and say nothing of the other. */
const bandsOf = ({ run, row }: Inspection) => (row === 'post' ? run.detector.bands : undefined);

function chart(view: Inspection, signal: keyof typeof SIGNALS) {
  const { run, row, layer, shown } = view;
  const last = Math.max(1, run.model.layers - 1);
  const values = range(run.model.layers).map((at) =>
    mean(tokensOf(shown).map((token) => run.tokens[token][signal][row][at])),
  );
  const bands = Object.entries<Band>(bandsOf(view)?.[signal] ?? {});
  // The axis moves in tenths, so that it mostly stands still from word to word.
  const { low, high, palette } = heatScale(values, ...bands.flatMap(([, { low, high }]) => [low, high]));
  const scale = { low: Math.floor(10 * low) / 10, high: Math.floor(10 * high + 1) / 10, palette };
  const x = (at: number) => (100 * at) / last;
  const y = (value: number) => 100 - 100 * placeOn(scale, value);
  const points = (series: number[]) => series.map((value, at) => `${x(at)},${y(value)}`);
  const choose = ({ currentTarget, offsetX }: MouseEvent) =>
    view.showLayer(Math.round((last * offsetX) / (currentTarget as HTMLElement).clientWidth));

  const [name, meaning] = SIGNALS[signal];
  return html`<figure class="chart">
    <figcaption>
      <strong>${name}</strong> <span class="figure">${decimal(values[layer])}</span>
      <span class="muted">${meaning}</span>
    </figcaption>
    <div class="axis y" aria-hidden="true"><span>${scale.high}</span><span>${scale.low}</span></div>
    <div
      class="plot"
      role="img"
      aria-label="${name} by layer: ${decimal(values[layer])} at layer ${layer + 1}"
      @click=${choose}
    >
      <svg viewBox="0 0 100 100" preserveAspectRatio="none">
        ${bands.map(([kind, { low, high }]) => svg`<polygon class=${kind} points=${[...points(high), ...points(low).reverse()].join(' ')} />`)}
        ${bands.map(([kind, { median }]) => svg`<polyline class=${kind} points=${points(median).join(' ')} />`)}
        <path class="cursor" d="M${x(layer)} 0v100" />
        <polyline class="own" points=${points(values).join(' ')} />
        <path class="dot" d="M${x(layer)} ${y(values[layer])}h0" />
      </svg>
    </div>
    <div class="axis x" aria-hidden="true"><span>1</span><span>layer</span><span>${run.model.layers}</span></div>
  </figure>`;
}

export function chartsSection(view: Inspection) {
  const word = `“${clip(view.textOf(view.shown), 24)}”`;
  const key = html`<div
    class="chart-key"
    title="A band holds the middle half of the objects that the detector was trained on"
  >
    <span class="own">${word}</span><span class="real">real objects</span><span class="invented">invented objects</span>
  </div>`;
  const body = html`<div class="charts">${chart(view, 'ads')}${chart(view, 'cgc')}</div>
    ${bandsOf(view) ? key : nothing}`;
  return section('By layer', body, { open: true, aside: `${word} at layer ${view.layer + 1}` });
}
