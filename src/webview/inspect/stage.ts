import { html, nothing } from 'lit';
import { patchCount, patchRectangle } from '../../core/grounding/patches';
import { sum } from '../../core/math';
import type { Region } from '../../core/run/regions';
import { percent } from '../../core/run/verdict';
import { choice, tool, type Choices } from '../parts/controls';
import { heatmap } from '../picture/heatmap';
import { crosses, lines, outline } from '../picture/outlines';
import { box, photo, photos } from '../picture/photo';
import { legend } from '../picture/scale';
import type { Inspection, Mode } from './inspection';
import { pointingSurface } from './pointing';
import { isLeftOut, shownMap, type ShownMap } from './shown-map';

const MODES: Choices<Mode> = {
  evidence: ['Evidence', 'Where the model places the object'],
  attention: ['Attention', 'Raw attention at one layer'],
  blobs: ['Blobs', 'The top 10% of patches, which make the Attention Dispersion Score (ADS)'],
  similarity: ['Similarity', 'How much each patch resembles the token, which makes its grounding consistency (CGC)'],
};

function overlay(view: Inspection, map: ShownMap, image: number) {
  const { images } = view.run;
  const { grid } = images[image];
  const [offset, values] = [patchCount(images.slice(0, image)), map.parts[image]];
  const own = (patches: number[] = []) => patches.map((patch) => patch - offset).filter((patch) => patch in values);
  const path = outline(own(map.outlined), grid) + crosses(own(map.crossed), grid);
  return [heatmap({ values, grid, scale: map.scale, look: map.outlined ? 'patches' : 'smooth' }), lines(path, grid)];
}

function marks(view: Inspection, { focus }: ShownMap, image: number) {
  const { images } = view.run;
  const mark = (kind: string, region?: Region) =>
    region?.image === image ? box(kind, region, images[image]) : nothing;
  return [
    mark('peak', focus && { ...focus, width: 0, height: 0 }),
    mark('picked', view.patch === undefined ? undefined : patchRectangle(images, view.patch)),
    mark('region', view.region),
    pointingSurface(view, image),
  ];
}

/** Why there is no map to draw, if there is none. */
function absence(view: Inspection, { values, focus }: ShownMap): string | undefined {
  if (!view.mapsReady && !focus) return 'Loading…';
  return isLeftOut(view, values) ? 'Left out to keep this report small. The run file has every map.' : undefined;
}

/** The photos, with the chosen map over them. */
export function stage(view: Inspection) {
  const { run, mode, mapHidden } = view;
  const map = shownMap(view);
  const blank = absence(view, map);
  const figures = run.images.map((image, index) => {
    const share =
      blank || mode === 'similarity' ? '' : ` · ${percent(sum(map.parts[index]) / sum(map.values))} of the map`;
    return photo(image, {
      map: mapHidden || blank ? nothing : overlay(view, map, index),
      marks: marks(view, map, index),
      caption: run.images.length > 1 && `Image ${index + 1}${share}`,
    });
  });
  return html`
    <div class="pane-bar">
      ${choice('Map', MODES, mode, (mode) => view.set({ mode }))}
      ${tool('Hide the map', () => view.set({ mapHidden: !mapHidden }), { icon: mapHidden ? 'eyeClosed' : 'eye', iconOnly: true, pressed: mapHidden })}
    </div>
    ${photos(figures)}
    <div class="map-caption">
      <strong>${map.title}</strong>${blank ? nothing : legend(map.scale, map.format)}
      <p class="muted">${blank ?? map.detail}</p>
    </div>
  `;
}
