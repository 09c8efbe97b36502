import { mapOffset } from '../run/maps';
import type { Rows, Run } from '../run/run';
import { riskiestFirst } from '../run/verdict';

const rounded = (value: number) => Math.round(value * 1000) / 1000;
const roundedRows = ({ pre, post }: Rows<number[]>) => ({ pre: pre.map(rounded), post: post.map(rounded) });

/** Both rows of as many objects as fit in `bytes`, riskiest first. The rest are zero. */
function objectMaps(run: Run, map: Uint16Array, bytes: number): Uint16Array {
  const kept = new Uint16Array(map.length);
  const length = mapOffset(run, 1, 'post', 0);
  for (const { token } of new Set([...riskiestFirst(run.mentions), ...run.mentions])) {
    if ((bytes -= length * map.BYTES_PER_ELEMENT) < 0) break;
    const start = mapOffset(run, token, 'pre', 0);
    kept.set(map.subarray(start, start + length), start);
  }
  return kept;
}

/** A run that compresses well: signals have the digits that the view shows, and layer maps keep to `mapBytes`. */
export function slim(run: Run, mapBytes: number): Run {
  const keep = (map: Uint16Array) => (2 * map.byteLength <= mapBytes ? map : objectMaps(run, map, mapBytes / 2));
  return {
    ...run,
    tokens: run.tokens.map((token) => ({
      ...token,
      ads: roundedRows(token.ads),
      cgc: roundedRows(token.cgc),
      shares: token.shares.map(rounded),
    })),
    maps: { ...run.maps, attention: keep(run.maps.attention), similarity: keep(run.maps.similarity) },
  };
}
