/** How many inputs one rotation mixes. */
export const ROTATION = 64;

/** How many inputs share a scale in block quantising. */
export const BLOCK = 32;

/** Multiplies every `ROTATION` values by the orthonormal Hadamard matrix, in place. Doing it twice undoes it. */
export function rotate(values: Float32Array): Float32Array {
  // Three rounds of 4-point transforms, each scaled by 1/2.
  for (let step = 1; step < ROTATION; step *= 4) {
    for (let group = 0; group < values.length; group += 4 * step) {
      for (let i = group; i < group + step; i++) {
        const a = values[i] + values[i + step];
        const b = values[i] - values[i + step];
        const c = values[i + 2 * step] + values[i + 3 * step];
        const d = values[i + 2 * step] - values[i + 3 * step];
        values[i] = (a + c) / 2;
        values[i + step] = (b + d) / 2;
        values[i + 2 * step] = (a - c) / 2;
        values[i + 3 * step] = (b - d) / 2;
      }
    }
  }
  return values;
}

/** Each row widened with zeros. */
export function padRows(values: Float32Array, rows: number, width: number): Float32Array {
  const narrow = values.length / rows;
  if (narrow === width) return values;
  const padded = new Float32Array(rows * width);
  for (let row = 0; row < rows; row++) padded.set(values.subarray(row * narrow, (row + 1) * narrow), row * width);
  return padded;
}

/** [rows, cols] to [cols, rows], in bands that stay in the processor's cache. */
export function transposeInto<T extends Float32Array | Int8Array>(target: T, values: T, rows: number): T {
  const cols = values.length / rows;
  for (let band = 0; band < rows; band += 16) {
    const end = Math.min(rows, band + 16);
    for (let col = 0; col < cols; col++) {
      for (let row = band; row < end; row++) target[col * rows + row] = values[row * cols + col];
    }
  }
  return target;
}

/** 8-bit weights [cols, rows] with one scale a row. `zero` is the level of 0: 0 if they are signed, else 128. */
export function quantiseRows(values: Float32Array, rows: number, zero: number): [Int8Array, Float32Array] {
  const cols = values.length / rows;
  const levels = new Int8Array(values.length);
  const scales = new Float32Array(rows);
  for (let row = 0; row < rows; row++) {
    const [start, end] = [row * cols, (row + 1) * cols];
    let largest = Number.MIN_VALUE;
    for (let i = start; i < end; i++) if (Math.abs(values[i]) > largest) largest = Math.abs(values[i]);
    scales[row] = largest / 127;
    for (let i = start; i < end; i++) levels[i] = Math.floor((values[i] * 127) / largest + 0.5) + zero;
  }
  return [transposeInto(new Int8Array(values.length), levels, rows), scales];
}

/** MatMulNBits's layout: unsigned levels around 2^(bits − 1), low nibble first, with one scale a block. */
export function quantiseBlocks(values: Float32Array, bits: 4 | 8): [Uint8Array, Float32Array] {
  const zero = 2 ** (bits - 1);
  const levels = new Uint8Array((values.length * bits) / 8);
  const scales = new Float32Array(values.length / BLOCK);
  for (let block = 0; block < scales.length; block++) {
    const [start, end] = [block * BLOCK, (block + 1) * BLOCK];
    let extreme = 0;
    for (let i = start; i < end; i++) if (Math.abs(values[i]) > Math.abs(extreme)) extreme = values[i];
    // The extreme value takes the negative end, which has one more level.
    const scale = (scales[block] = extreme / -zero || 1);
    for (let i = start; i < end; i++) {
      const level = Math.min(2 * zero - 1, Math.floor(values[i] / scale + zero + 0.5));
      if (bits === 8) levels[i] = level;
      else levels[i >> 1] |= level << (4 * (i & 1));
    }
  }
  return [levels, scales];
}
