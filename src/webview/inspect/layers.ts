import '@vscode-elements/elements/dist/vscode-option/index.js';
import '@vscode-elements/elements/dist/vscode-single-select/index.js';
import { html, nothing } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { live } from 'lit/directives/live.js';
import { middleLayers } from '../../core/grounding/layers';
import { range } from '../../core/math';
import type { Row } from '../../core/run/maps';
import { choice, type Choices } from '../parts/controls';
import { rangeKey, type Inspection } from './inspection';
import { headMaps, isLeftOut, layerMap, middleRange } from './shown-map';
import { thumbnail, thumbnails } from './thumbnails';

const ROWS: Choices<Row> = {
  pre: ['Pre row', 'The position before the token, which chose it'],
  post: ['Post row', 'The token itself, fed back'],
};

const valueOf = (event: Event) => Number((event.target as HTMLInputElement).value);

function headList(view: Inspection) {
  const choose = (event: Event) => {
    const head = valueOf(event) - 1;
    if (head < 0) view.set({ head: undefined });
    else view.showLayer(view.layer, head);
  };
  return html`<vscode-single-select
    class="action"
    label="Head"
    .value=${live(`${(view.head ?? -1) + 1}`)}
    @change=${choose}
  >
    ${range(view.run.model.heads + 1).map((head) => html`<vscode-option value=${head}>${head ? `Head ${head}` : 'All heads'}</vscode-option>`)}
  </vscode-single-select>`;
}

/** The layer, head and row that the map is taken from. */
export function layerControls(view: Inspection) {
  const { run, layer, mode, row, head } = view;
  const { layers } = run.model;
  const middle = middleLayers(layers);
  const idle = mode === 'evidence';
  const signal = [run, view.mapsReady, rangeKey(view.shown), row, mode === 'similarity', head, headMaps(view)];
  const items = range(layers).map((index) => ({
    label: `Layer ${index + 1}`,
    picture: guard(signal, () => thumbnail(layerMap(view, index), run.images)),
    chosen: !idle && index === layer,
    underlined: middle.includes(index),
    choose: () => view.showLayer(index),
  }));
  return html`
    <div class="slider ${idle ? 'idle' : ''}">
      <label for="layer">Layer</label>
      <input
        id="layer"
        type="range"
        min="1"
        max=${layers}
        value=${layer + 1}
        .value=${live(`${layer + 1}`)}
        .style=${`--filled: ${(100 * layer) / (layers - 1)}%`}
        @input=${(event: Event) => view.showLayer(valueOf(event) - 1)}
      />
      <span class="figure">${layer + 1} of ${layers}</span>
    </div>
    ${isLeftOut(view, layerMap(view, layer)) ? html`<p class="muted small">This report has no layer maps for this token.</p>` : thumbnails('Layers', run.images, items)}
    <div class="row-controls">
      <span class="muted">Summaries use the underlined layers, ${middleRange(layers)}.</span>
      ${choice('Row', ROWS, row, (row) => view.set({ row, mode: idle ? 'attention' : mode }))}
      ${view.engine ? headList(view) : nothing}
    </div>
  `;
}
