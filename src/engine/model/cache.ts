import { range } from '../../core/math';
import { sizeOf } from '../checkpoint/weight';
import { cacheNames, type DecoderSpec } from '../graph/decoder';
import type { Feed, Feeds, Resident } from '../runtime/session';

/** Keys and values, one array for each of `cacheNames`, laid out as [slots, KV, stride, D]. */
export interface CacheRows {
  arrays: Float32Array[];
  slot: number;
  stride: number;
}

/**
 * The keys and values of one or more sequences. JavaScript owns them, because onnxruntime borrows inputs but copies
 * outputs. On a GPU a copy stays on the device too, until the layout changes or rows arrive from elsewhere.
 */
export class Cache {
  /** Rows a head in the present layout. Those past a sequence's length are stale, and must be masked. */
  stride = 0;
  slots = 1;
  private arrays: Float32Array[];
  private resident?: Resident[];

  /** Pages that are never written cost nothing, so `expectedRows` (over all slots) can be generous. */
  constructor(
    private readonly spec: DecoderSpec,
    private readonly gpu: boolean,
    expectedRows: number,
  ) {
    const size = this.strideFor(expectedRows) * spec.keyValueHeads * spec.headSize;
    this.arrays = cacheNames(spec).map(() => new Float32Array(size));
  }

  /** Attention runs over the whole stride. A CPU keeps it tight; a GPU doubles it, as each change is an upload. */
  strideFor(length: number): number {
    return this.gpu ? 2 ** Math.ceil(Math.log2(Math.max(256, length))) : Math.ceil(length / 64) * 64;
  }

  /**
   * Lays the cache out for sequences of up to `length` rows. It keeps the first `kept` rows of slot 0, and returns
   * whether all other rows stayed too.
   */
  layOut(slots: number, length: number, kept: number): boolean {
    const stride = this.strideFor(length);
    if (stride === this.stride && slots === this.slots) return true;
    const { keyValueHeads, headSize } = this.spec;
    const size = slots * keyValueHeads * stride * headSize;
    const intact = stride === this.stride && size <= this.arrays[0].length;
    const heads = stride > this.stride ? range(keyValueHeads).reverse() : range(keyValueHeads);
    this.arrays = this.arrays.map((old) => {
      const array = old.length >= size ? old : new Float32Array(2 * size);
      for (const head of heads) {
        const from = head * this.stride * headSize;
        if (array === old) array.copyWithin(head * stride * headSize, from, from + kept * headSize);
        else array.set(old.subarray(from, from + kept * headSize), head * stride * headSize);
      }
      return array;
    });
    [this.slots, this.stride] = [slots, stride];
    this.keepOnDevice(undefined);
    return intact;
  }

  rows(slot: number): CacheRows {
    return { arrays: this.arrays, slot, stride: this.stride };
  }

  /** Copies the first `count` rows of `source` to row `at` of a slot. The device's copy is outdated by it. */
  write(slot: number, at: number, source: CacheRows, count: number): void {
    const { keyValueHeads, headSize } = this.spec;
    for (const [i, array] of this.arrays.entries()) {
      for (let head = 0; head < keyValueHeads; head++) {
        const from = (source.slot * keyValueHeads + head) * source.stride * headSize;
        const to = ((slot * keyValueHeads + head) * this.stride + at) * headSize;
        array.set(source.arrays[i].subarray(from, from + count * headSize), to);
      }
    }
    this.keepOnDevice(undefined);
  }

  keepOnDevice(resident: Resident[] | undefined): void {
    for (const tensor of this.resident ?? []) tensor.dispose();
    this.resident = resident;
  }

  /** One of the arrays, as [slots × KV, 1, stride, D]. A layer's keys have the layer's index. */
  feed(index: number): Feed {
    const shape = [this.slots * this.spec.keyValueHeads, 1, this.stride, this.spec.headSize];
    return { data: this.arrays[index].subarray(0, sizeOf(shape)), shape };
  }

  feeds(): Feeds {
    return Object.fromEntries(cacheNames(this.spec).map((name, i) => [name, this.resident?.[i] ?? this.feed(i)]));
  }
}
