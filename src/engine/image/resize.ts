// Resampling that equals Pillow's to the last bit. Models were trained on its output, and other resizers differ visibly.
import type { Size } from '../../core/geometry';
import { sum } from '../../core/math';
import type { Picture } from './picture';

const sinc = (x: number) => (x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x));

/** Each takes a distance from 0 up to `support`. */
const FILTERS = {
  lanczos: { support: 3, at: (x: number) => sinc(x) * sinc(x / 3) },
  bicubic: {
    support: 2,
    at: (x: number) => (x < 1 ? (1.5 * x - 2.5) * x * x + 1 : (((x - 5) * x + 8) * x - 4) * -0.5),
  },
  bilinear: { support: 1, at: (x: number) => 1 - x },
};
export type Filter = keyof typeof FILTERS;

/** Weights are fixed-point, with this many bits after the point. */
const BITS = 22;
const HALF = 1 << (BITS - 1);

/** Output sample i mixes `counts[i]` inputs from `starts[i]` on, with the weights from `i * stride` on. */
interface Kernels {
  starts: Int32Array;
  counts: Int32Array;
  weights: Int32Array;
  stride: number;
}

function kernels(from: number, to: number, filter: Filter): Kernels {
  const { support, at } = FILTERS[filter];
  const scale = from / to;
  const stretch = Math.max(1, scale);
  const reach = support * stretch;
  const stride = Math.ceil(reach) * 2 + 1;
  const [starts, counts, weights] = [new Int32Array(to), new Int32Array(to), new Int32Array(to * stride)];
  const exact = new Float64Array(stride);
  for (let i = 0; i < to; i++) {
    const centre = (i + 0.5) * scale;
    starts[i] = Math.max(0, Math.trunc(centre - reach + 0.5));
    counts[i] = Math.min(from, Math.trunc(centre + reach + 0.5)) - starts[i];
    exact.fill(0);
    for (let k = 0; k < counts[i]; k++) {
      const distance = Math.abs((k + starts[i] - centre + 0.5) * (1 / stretch));
      if (distance < support) exact[k] = at(distance);
    }
    const total = sum(exact);
    for (let k = 0; k < counts[i]; k++) {
      const weight = exact[k] / total;
      weights[i * stride + k] = weight * (1 << BITS) + (weight < 0 ? -0.5 : 0.5);
    }
  }
  return { starts, counts, weights, stride };
}

const clip = (value: number) => (value < 0 ? 0 : value >> BITS > 255 ? 255 : value >> BITS);

function resizeWidth(picture: Picture, width: number, filter: Filter): Picture {
  if (width === picture.width) return picture;
  const { starts, counts, weights, stride } = kernels(picture.width, width, filter);
  const { data: source, height } = picture;
  const data = new Uint8Array(width * height * 3);
  // A row is packed to one word a pixel, so that a tap is one read instead of three.
  const row = new Int32Array(picture.width);
  for (let y = 0, from = 0, to = 0; y < height; y++) {
    for (let x = 0; x < row.length; x++, from += 3) {
      row[x] = source[from] | (source[from + 1] << 8) | (source[from + 2] << 16);
    }
    for (let x = 0; x < width; x++, to += 3) {
      let red = HALF;
      let green = HALF;
      let blue = HALF;
      for (let at = starts[x], k = x * stride, end = k + counts[x]; k < end; k++, at++) {
        const pixel = row[at];
        const weight = weights[k];
        red = (red + Math.imul(pixel & 255, weight)) | 0;
        green = (green + Math.imul((pixel >> 8) & 255, weight)) | 0;
        blue = (blue + Math.imul(pixel >> 16, weight)) | 0;
      }
      data[to] = clip(red);
      data[to + 1] = clip(green);
      data[to + 2] = clip(blue);
    }
  }
  return { width, height, data };
}

function resizeHeight(picture: Picture, height: number, filter: Filter): Picture {
  if (height === picture.height) return picture;
  const { starts, counts, weights, stride } = kernels(picture.height, height, filter);
  const length = picture.width * 3;
  // Columns go four at a time, as one word. The spare bytes take the last word's overhang.
  const source = new Uint8Array(picture.data.length + 3);
  source.set(picture.data);
  const data = new Uint8Array(length * height + 3);
  const [input, output] = [new DataView(source.buffer), new DataView(data.buffer)];
  for (let y = 0; y < height; y++) {
    const top = starts[y] * length;
    const first = y * stride;
    const end = first + counts[y];
    for (let x = 0; x < length; x += 4) {
      let a = HALF;
      let b = HALF;
      let c = HALF;
      let d = HALF;
      for (let at = top + x, k = first; k < end; k++, at += length) {
        const word = input.getInt32(at, true);
        const weight = weights[k];
        a = (a + Math.imul(word & 255, weight)) | 0;
        b = (b + Math.imul((word >> 8) & 255, weight)) | 0;
        c = (c + Math.imul((word >> 16) & 255, weight)) | 0;
        d = (d + Math.imul(word >>> 24, weight)) | 0;
      }
      output.setInt32(y * length + x, clip(a) | (clip(b) << 8) | (clip(c) << 16) | (clip(d) << 24), true);
    }
  }
  return { width: picture.width, height, data: data.subarray(0, length * height) };
}

export function resize(picture: Picture, { width, height }: Size, filter: Filter): Picture {
  // Each pass rounds, so their order matters. This is Pillow 13's rule.
  return picture.height - height > Math.max(0, 2 * (picture.width - width))
    ? resizeWidth(resizeHeight(picture, height, filter), width, filter)
    : resizeHeight(resizeWidth(picture, width, filter), height, filter);
}
