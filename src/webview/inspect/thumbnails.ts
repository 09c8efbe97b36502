import { html } from 'lit';
import { byImage } from '../../core/run/maps';
import type { RunImage } from '../../core/run/run';
import { heatmap } from '../picture/heatmap';
import { heatScale } from '../picture/scale';

/** A small map of every image, on its own scale. */
export function thumbnail(values: Float32Array, images: RunImage[]) {
  const scale = heatScale(values);
  return byImage(values, images).map((part, i) =>
    heatmap({ values: part, grid: images[i].grid, scale, look: 'solid' }),
  );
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
  const aspect = images.reduce((total, { seen }) => total + seen.width / seen.height, 0);
  return html`<div
    class="thumbnails"
    role="group"
    aria-label=${label}
    .style=${`--aspect: ${Math.min(2.5, Math.max(0.75, aspect))}`}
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
