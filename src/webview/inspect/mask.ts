import { html, nothing } from 'lit';
import type { Host } from '../../core/inspector/protocol';
import { MASK_CONDITIONS, type MaskCondition, type MaskResult } from '../../core/run/experiments';
import { mainBlob, type Region } from '../../core/run/regions';
import type { RunImage } from '../../core/run/run';
import { clip } from '../../core/text';
import { button } from '../parts/controls';
import { likelihood, likelihoodChange } from '../parts/format';
import { taskStatus } from '../parts/progress';
import { box, photo } from '../picture/photo';
import { rangeKey, type Inspection } from './inspection';
import { shownMap } from './shown-map';

const CONDITIONS: Record<MaskCondition, string> = {
  original: 'Whole image',
  masked: 'Region hidden',
  control: 'Random mask',
  noImage: 'No image',
};

function start(view: Inspection, engine: Host): void {
  const { subject, region, run } = view;
  const regions = region ? [region] : mainBlob(shownMap(view).values, run.images);
  void view.mask.start(rangeKey(subject), () => engine.mask(subject, regions));
}

export function maskButton(view: Inspection, engine: Host) {
  const hint = view.region
    ? 'Hide the rectangle that you drew'
    : 'Hide the map’s strongest blob, or drag a rectangle on the photo first';
  return button('Mask region', () => start(view, engine), {
    hint,
    primary: !!view.region,
    disabled: view.mask.pending || !view.mapsReady,
  });
}

/** The images that the mask touches, as the model was given them. */
function pictures(images: RunImage[], { regions }: MaskResult, hidden: Region[]) {
  return images.map((image, index) => {
    if (!regions.some((region) => region.image === index)) return nothing;
    return photo(image, {
      marks: hidden.filter((region) => region.image === index).map((region) => box('hidden', region, image)),
    });
  });
}

function outcome(images: RunImage[], result: MaskResult, condition: MaskCondition) {
  const { original, [condition]: probability } = result.probability;
  const hidden = { original: [], masked: result.regions, control: result.controlRegions, noImage: [] }[condition];
  return html`<li class=${condition}>
    <div class="mask-pictures" aria-hidden="true">${pictures(images, result, hidden)}</div>
    <span>${CONDITIONS[condition]}</span>
    <strong>${likelihood(probability)}</strong>
    <span class="muted">${condition === 'original' ? nothing : likelihoodChange(original, probability)}</span>
  </li>`;
}

export function maskResult(view: Inspection, engine: Host) {
  const { mask, run } = view;
  if (mask.key !== rangeKey(view.subject)) return nothing;
  if (!mask.value)
    return taskStatus(mask, 'Masking', { cancel: () => engine.cancel(), retry: () => start(view, engine) });
  return html`<div class="mask" role="status" aria-label="Mask result">
    <strong>Probability of “${clip(mask.value.text, 40)}”</strong>
    <ul>
      ${MASK_CONDITIONS.map((condition) => outcome(run.images, mask.value!, condition))}
    </ul>
    <p class="muted small">
      The random mask has the same area. A larger fall under yours shows that the word depends on the region, not that
      the object is real.
    </p>
  </div>`;
}
