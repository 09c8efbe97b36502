// Marks on patches, as SVG paths in which a patch is one unit wide.
import { html, svg } from 'lit';
import type { Grid } from '../../core/geometry';
import { range } from '../../core/math';

/** The edges between the patches and their surroundings. */
export function outline(patches: number[], { cols }: Grid): string {
  const inside = new Set(patches);
  const edges = patches.flatMap((patch) => {
    const [x, y] = [patch % cols, Math.floor(patch / cols)];
    return [
      !inside.has(patch - cols) && `M${x} ${y}h1`,
      !inside.has(patch + cols) && `M${x} ${y + 1}h1`,
      (x === 0 || !inside.has(patch - 1)) && `M${x} ${y}v1`,
      (x === cols - 1 || !inside.has(patch + 1)) && `M${x + 1} ${y}v1`,
    ];
  });
  return edges.filter(Boolean).join('');
}

export function crosses(patches: number[], { cols }: Grid): string {
  return patches
    .map((patch) => `M${(patch % cols) + 0.3} ${Math.floor(patch / cols) + 0.3}l.4 .4m0 -.4l-.4 .4`)
    .join('');
}

export function gridLines({ rows, cols }: Grid): string {
  return [
    ...range(cols - 1, 1).map((x) => `M${x} 0v${rows}`),
    ...range(rows - 1, 1).map((y) => `M0 ${y}h${cols}`),
  ].join('');
}

/** Light lines on dark ones, which show on any photo. */
export function lines(path: string, { rows, cols }: Grid, kind = '') {
  return html`<svg class="lines ${kind}" viewBox="0 0 ${cols} ${rows}" preserveAspectRatio="none" aria-hidden="true">
    ${['halo', 'line'].map((stroke) => svg`<path class=${stroke} d=${path} />`)}
  </svg>`;
}
