import type { Rectangle, Size } from '../../core/geometry';

export interface Picture extends Size {
  /** RGB, row by row. */
  data: Uint8Array;
}

/** The rectangle is in whole pixels and lies inside the picture. */
export function crop(picture: Picture, { x, y, width, height }: Rectangle): Picture {
  const data = new Uint8Array(width * height * 3);
  for (let row = 0; row < height; row++) {
    const start = ((y + row) * picture.width + x) * 3;
    data.set(picture.data.subarray(start, start + width * 3), row * width * 3);
  }
  return { width, height, data };
}

function meanColour({ data }: Picture): number[] {
  return [0, 1, 2].map((channel) => {
    let total = 0;
    for (let i = channel; i < data.length; i += 3) total += data[i];
    return Math.round((total * 3) / data.length);
  });
}

/** A copy with the rectangles painted in the picture's mean colour. They may reach past its edges. */
export function hide(picture: Picture, rectangles: Rectangle[]): Picture {
  if (rectangles.length === 0) return picture;
  const colour = meanColour(picture);
  const stripe = new Uint8Array(picture.width * 3).map((_, i) => colour[i % 3]);
  const data = new Uint8Array(picture.data);
  const edge = (value: number, limit: number) => Math.min(limit, Math.max(0, Math.round(value)));
  for (const { x, y, width, height } of rectangles) {
    const left = edge(x, picture.width);
    const paint = stripe.subarray(left * 3, edge(x + width, picture.width) * 3);
    for (let row = edge(y, picture.height); row < edge(y + height, picture.height); row++) {
      data.set(paint, (row * picture.width + left) * 3);
    }
  }
  return { ...picture, data };
}
