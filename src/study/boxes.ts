import type { Rectangle } from '../core/geometry';
import { patchCount, patchRectangle, type Patched } from '../core/grounding/patches';
import { range } from '../core/math';

export const area = ({ width, height }: Rectangle) => width * height;

export function isInside(boxes: Rectangle[], { x, y }: { x: number; y: number }): boolean {
  return boxes.some((box) => x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height);
}

function sharedArea(a: Rectangle, b: Rectangle): number {
  const shared = (start: 'x' | 'y', size: 'width' | 'height') =>
    Math.max(0, Math.min(a[start] + a[size], b[start] + b[size]) - Math.max(a[start], b[start]));
  return shared('x', 'width') * shared('y', 'height');
}

/** [P]: the share of each patch that the boxes cover. */
export function coverage(boxes: Rectangle[], images: Patched[]): Float32Array {
  return Float32Array.from(range(patchCount(images)), (index) => {
    const patch = patchRectangle(images, index);
    return Math.min(1, boxes.reduce((total, box) => total + sharedArea(box, patch), 0) / area(patch));
  });
}
