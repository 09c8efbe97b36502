import { interpolateInferno, interpolateRdBu } from 'd3-scale-chromatic';
import { html } from 'lit';
import { range } from '../../core/math';

/** How values become colours. One scale serves all of a map's images, so that they can be compared. */
export interface Scale {
  low: number;
  high: number;
  palette: keyof typeof PALETTES;
}

function palette(colour: (t: number) => string, opacity: (t: number) => number) {
  const context = new OffscreenCanvas(256, 1).getContext('2d', { willReadFrequently: true })!;
  for (const step of range(256)) {
    context.fillStyle = colour(step / 255);
    context.fillRect(step, 0, 1, 1);
  }
  const { data } = context.getImageData(0, 0, 256, 1);
  const solid = new Uint32Array(data.slice().buffer);
  for (const step of range(256)) data[4 * step + 3] = 255 * opacity(step / 255);
  return {
    solid,
    overlay: new Uint32Array(data.buffer),
    stops: range(9)
      .map((stop) => colour(stop / 8))
      .join(),
  };
}

/** 256 RGBA colours each. An overlay lets the photo through where the map has least to say. */
export const PALETTES = {
  heat: palette(interpolateInferno, (t) => 0.22 + 0.58 * Math.sqrt(t)),
  difference: palette(
    (t) => interpolateRdBu(1 - t),
    (t) => 0.25 + 0.65 * Math.sqrt(Math.abs(2 * t - 1)),
  ),
};

export function heatScale(...series: ArrayLike<number>[]): Scale {
  let [low, high] = [Infinity, -Infinity];
  for (const values of series) {
    for (let i = 0; i < values.length; i++) {
      if (values[i] < low) low = values[i];
      if (values[i] > high) high = values[i];
    }
  }
  // A floor this near to zero is zero, which reads better in a legend.
  return { low: low > 0 && low < high / 50 ? 0 : low, high, palette: 'heat' };
}

export function differenceScale(values: ArrayLike<number>): Scale {
  const { low, high } = heatScale(values);
  const reach = Math.max(-low, high) || 1e-4;
  return { low: -reach, high: reach, palette: 'difference' };
}

/** From 0 to 1. */
export const placeOn = ({ low, high }: Scale, value: number) =>
  Math.min(1, Math.max(0, (value - low) / (high - low))) || 0;

export function legend({ low, high, palette }: Scale, format: (value: number) => string) {
  return html`<span class="legend" role="img" aria-label="Colour scale from ${format(low)} to ${format(high)}">
    ${format(low)}<span
      class="ramp"
      .style=${`background: linear-gradient(to right, ${PALETTES[palette].stops})`}
    ></span
    >${format(high)}
  </span>`;
}
