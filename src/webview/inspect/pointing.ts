// Choosing a patch, or a rectangle to mask, with the pointer or the keys.
import { html } from 'lit';
import type { Rectangle } from '../../core/geometry';
import { patchCount, patchRectangle } from '../../core/grounding/patches';
import type { Inspection } from './inspection';

type Point = { x: number; y: number };

/** Screen pixels that the pointer moves before a click becomes a drag. */
const DRAG = 5;
const STEPS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

function around(...points: Point[]): Rectangle {
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}

const corners = ({ x, y, width, height }: Rectangle) => [
  { x, y },
  { x: x + width, y: y + height },
];

function patchAt({ run }: Inspection, image: number, { x, y }: Point): number | undefined {
  const { seen, grid } = run.images[image];
  const col = Math.floor(((x - seen.x) / seen.width) * grid.cols);
  const row = Math.floor(((y - seen.y) / seen.height) * grid.rows);
  const inside = col >= 0 && col < grid.cols && row >= 0 && row < grid.rows;
  return inside ? patchCount(run.images.slice(0, image)) + row * grid.cols + col : undefined;
}

function press(view: Inspection, image: number, down: PointerEvent): void {
  if (down.button !== 0) return;
  const surface = down.currentTarget as HTMLElement;
  const bounds = surface.getBoundingClientRect();
  const within = (share: number) => Math.min(1, Math.max(0, share));
  const pointOf = ({ clientX, clientY }: PointerEvent) => ({
    x: within((clientX - bounds.left) / bounds.width) * view.run.images[image].width,
    y: within((clientY - bounds.top) / bounds.height) * view.run.images[image].height,
  });

  let dragging = false;
  surface.setPointerCapture(down.pointerId);
  surface.onpointermove = (move) => {
    dragging ||= Math.hypot(move.clientX - down.clientX, move.clientY - down.clientY) > DRAG;
    if (dragging && view.engine) view.set({ region: { image, ...around(pointOf(down), pointOf(move)) } });
  };
  surface.onlostpointercapture = () => {
    surface.onpointermove = null;
    if (dragging) return;
    const patch = patchAt(view, image, pointOf(down));
    view.set(view.region ? { region: undefined } : { patch: patch === view.patch ? undefined : patch });
  };
}

/** Arrows move from patch to patch, and with Shift they take the rectangle along. */
function step(view: Inspection, image: number, event: KeyboardEvent): void {
  const move = STEPS[event.key];
  if (!move) return;
  event.preventDefault();
  const { images } = view.run;
  const from = view.patch === undefined ? undefined : patchRectangle(images, view.patch);
  if (from?.image !== image) {
    const { width, height } = images[image];
    return view.set({ patch: patchAt(view, image, { x: width / 2, y: height / 2 }) });
  }
  const target = { x: from.x + (move.x + 0.5) * from.width, y: from.y + (move.y + 0.5) * from.height };
  const patch = patchAt(view, image, target) ?? view.patch!;
  const start = view.region?.image === image ? view.region : from;
  const grown = { image, ...around(...corners(start), ...corners(patchRectangle(images, patch))) };
  view.set({ patch, region: event.shiftKey && view.engine ? grown : undefined });
}

export function pointingSurface(view: Inspection, image: number) {
  const masking = view.engine ? ' With Shift they draw a region to mask.' : '';
  return html`<div
    class="surface"
    role="application"
    tabindex="0"
    aria-label="Patches of image ${image + 1}. Arrow keys choose one.${masking}"
    @pointerdown=${(event: PointerEvent) => press(view, image, event)}
    @keydown=${(event: KeyboardEvent) => step(view, image, event)}
  ></div>`;
}
