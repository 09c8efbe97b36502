import { html } from 'lit';
import { Directive, directive, type ElementPart } from 'lit/directive.js';
import type { Grid } from '../../core/geometry';
import { PALETTES, placeOn, type Scale } from './scale';

/** A smooth map is drawn with about this many pixels along its longer side. */
const SMOOTH_EDGE = 192;

export interface Heatmap {
  values: Float32Array;
  grid: Grid;
  scale: Scale;
  /** `smooth` and `patches` lie over a photo. */
  look: 'smooth' | 'patches' | 'solid';
}

/** Stretches each row by Catmull-Rom interpolation, and transposes. Twice makes a whole map larger. */
function stretch(values: Float32Array, { rows, cols }: Grid, factor: number): Float32Array {
  const result = new Float32Array(values.length * factor);
  for (let x = 0; x < cols * factor; x++) {
    const place = (x + 0.5) / factor - 0.5;
    const t = place - Math.floor(place);
    const [a, b, c, d] = [-1, 0, 1, 2].map((step) => Math.min(cols - 1, Math.max(0, Math.floor(place) + step)));
    for (let row = 0, at = 0; row < rows; row++, at += cols) {
      const [p, q, r, s] = [values[at + a], values[at + b], values[at + c], values[at + d]];
      result[x * rows + row] = q + 0.5 * t * (r - p + t * (2 * p - 5 * q + 4 * r - s + t * (3 * (q - r) + s - p)));
    }
  }
  return result;
}

function paint(canvas: HTMLCanvasElement, { values, grid: { rows, cols }, scale, look }: Heatmap): void {
  const factor = look === 'smooth' ? Math.ceil(SMOOTH_EDGE / Math.max(rows, cols)) : 1;
  if (factor > 1)
    values = stretch(stretch(values, { rows, cols }, factor), { rows: cols * factor, cols: rows }, factor);

  const colours = PALETTES[scale.palette][look === 'solid' ? 'solid' : 'overlay'];
  const image = new ImageData(cols * factor, rows * factor);
  const pixels = new Uint32Array(image.data.buffer);
  for (let i = 0; i < pixels.length; i++) pixels[i] = colours[Math.round(255 * placeOn(scale, values[i]))];
  if (canvas.width !== image.width) canvas.width = image.width;
  if (canvas.height !== image.height) canvas.height = image.height;
  canvas.getContext('2d', { willReadFrequently: true })!.putImageData(image, 0, 0);
}

const painted = directive(
  class extends Directive {
    private last?: Heatmap;

    render(map: Heatmap) {
      void map;
    }

    override update({ element }: ElementPart, [map]: [Heatmap]) {
      if (map.values !== this.last?.values || map.look !== this.last.look) paint(element as HTMLCanvasElement, map);
      this.last = map;
    }
  },
);

export const heatmap = (map: Heatmap) => html`<canvas class="heatmap ${map.look}" ${painted(map)}></canvas>`;
