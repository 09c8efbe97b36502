import { html } from 'lit';
import { sum } from '../../core/math';
import { byImage } from '../../core/run/maps';
import type { RunImage } from '../../core/run/run';
import { heatmap } from '../picture/heatmap';
import { heatScale } from '../picture/scale';

/** In square thumbnails. */
const ROW_WIDTH = 17;

/** A small map of every image. On its own scale and as square roots, or one sink would leave the rest black. */
export function thumbnail(values: Float32Array, images: RunImage[]) {
  const { low } = heatScale(values);
  const roots = values.map((value) => Math.sqrt(value - low));
  const scale = heatScale(roots);
  return byImage(roots, images).map((part, i) => heatmap({ values: part, grid: images[i].grid, scale, look: 'solid' }));
}

interface Thumbnail {
  label: string;
  picture: unknown;
  chosen: boolean;
  underlined?: boolean;
  choose: () => void;
}

/** The keys reach the same choices through the slider and the list of heads, so these are no tab stops. */
export function thumbnails(label: string, images: RunImage[], items: Thumbnail[]) {
  const aspect = Math.min(2.5, Math.max(0.75, sum(images.map(({ seen }) => seen.width / seen.height))));
  const rows = Math.ceil((items.length * aspect) / ROW_WIDTH);
  return html`<div
    class="thumbnails"
    role="group"
    aria-label=${label}
    .style=${`--aspect: ${aspect}; --columns: ${Math.ceil(items.length / rows)}`}
  >
    ${items.map(
      ({ label, picture, chosen, underlined, choose }) =>
        html`<button
          class=${underlined ? 'underlined' : ''}
          tabindex="-1"
          title=${label}
          aria-label=${label}
          aria-pressed=${chosen}
          @click=${choose}
        >
          ${picture}
        </button>`,
    )}
  </div>`;
}
