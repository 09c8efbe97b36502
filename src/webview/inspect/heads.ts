import { html } from 'lit';
import { guard } from 'lit/directives/guard.js';
import type { Host } from '../../core/inspector/protocol';
import { argmax, range, sum } from '../../core/math';
import { section } from '../parts/controls';
import { finePercent } from '../parts/format';
import { taskStatus } from '../parts/progress';
import { heatmap } from '../picture/heatmap';
import { box } from '../picture/photo';
import { heatScale, legend } from '../picture/scale';
import { only, rangeKey, type Inspection } from './inspection';
import { headMap } from './shown-map';
import { thumbnail, thumbnails } from './thumbnails';

const keyOf = ({ selected }: Inspection) => rangeKey(only(selected.first));

function compute(view: Inspection, engine: Host): void {
  void view.heads.start(keyOf(view), () => engine.heads(view.selected.first));
}

/** One call at a time, so that walking along the answer does not queue one for every token. */
export function computeHeadsIfNeeded(view: Inspection): void {
  const wanted = view.headsOpen || view.head !== undefined;
  if (view.engine && wanted && view.heads.key !== keyOf(view)) compute(view, view.engine);
}

/** A cell for each layer (across) and head (down): its attention on the images. */
function overview(view: Inspection, maps: Float32Array) {
  const { layers, heads } = view.run.model;
  const values = Float32Array.from(range(layers * heads), (cell) =>
    sum(headMap(view, maps, cell % layers, Math.floor(cell / layers))),
  );
  const scale = heatScale(values);
  const choose = ({ currentTarget, offsetX, offsetY }: MouseEvent) => {
    const { clientWidth, clientHeight } = currentTarget as HTMLElement;
    view.showLayer(
      Math.floor((layers * offsetX) / clientWidth),
      Math.min(heads - 1, Math.floor((heads * offsetY) / clientHeight)),
    );
  };
  const most = argmax(values);
  const summary = `Most at layer ${(most % layers) + 1}, head ${Math.floor(most / layers) + 1}.`;
  const chosen = { x: view.layer, y: view.head ?? 0, width: 1, height: view.head === undefined ? heads : 1 };
  return html`
    <div class="map-caption">
      <strong>Attention on the image</strong>${legend(scale, finePercent)}
      <p class="muted">Layers run across and heads down. ${summary}</p>
    </div>
    <div
      class="head-grid"
      role="img"
      aria-label="Attention on the image by layer and head"
      .style=${`aspect-ratio: ${layers / heads}`}
      @click=${choose}
    >
      ${heatmap({ values, grid: { rows: heads, cols: layers }, scale, look: 'solid' })}
      ${box('picked', chosen, { width: layers, height: heads })}
    </div>
  `;
}

function body(view: Inspection, engine: Host) {
  const { run, layer, row } = view;
  const maps = view.heads.valueFor(keyOf(view))?.[row];
  if (!maps)
    return taskStatus(view.heads, 'Computing every head', {
      cancel: () => engine.cancel(),
      retry: () => compute(view, engine),
    });
  const items = range(run.model.heads).map((head) => ({
    label: `Head ${head + 1}`,
    picture: guard([maps, layer], () => thumbnail(headMap(view, maps, layer, head), run.images)),
    chosen: head === view.head,
    choose: () => view.showLayer(layer, head),
  }));
  return html`${overview(view, maps)}
    <p class="muted">Each head of layer ${layer + 1}</p>
    ${thumbnails('Heads', run.images, items)}`;
}

export function headsSection(view: Inspection, engine: Host) {
  const open = view.headsOpen || view.head !== undefined;
  const onToggle = (headsOpen: boolean) => view.set(headsOpen ? { headsOpen } : { headsOpen, head: undefined });
  return section('Heads', open ? body(view, engine) : '', { open, onToggle, aside: 'computed on demand' });
}
