import { roundHalfEven } from '../math';

/** The indices of the largest `share` of the values (at least one), in no order. Among equals the earlier wins. */
export function topPatches(values: Float32Array, share: number): number[] {
  const count = Math.max(1, roundHalfEven(share * values.length));
  const cut = nthLargest(values.slice(), count - 1);
  const top: number[] = [];
  for (let i = 0; i < values.length; i++) if (values[i] > cut) top.push(i);
  for (let i = 0; i < values.length && top.length < count; i++) if (values[i] === cut) top.push(i);
  return top;
}

/** Quickselect, which reorders `values`. This runs for every token and layer, where a sort is too slow. */
function nthLargest(values: Float32Array, n: number): number {
  for (let left = 0, right = values.length - 1; left < right;) {
    const pivot = values[n];
    let i = left;
    let j = right;
    while (i <= j) {
      while (values[i] > pivot) i++;
      while (values[j] < pivot) j--;
      if (i > j) break;
      const swapped = values[i];
      values[i++] = values[j];
      values[j--] = swapped;
    }
    if (j < n) left = i;
    if (n < i) right = j;
  }
  return values[n];
}
