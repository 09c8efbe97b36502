import { mapOffset } from '../run/maps';
import type { Rows, Run } from '../run/run';

/** Which tokens keep their maps at every layer. Evidence maps always stay. */
export type Detail = 'all' | 'objects' | 'none';

const rounded = (value: number) => Math.round(value * 1000) / 1000;
const roundedRows = ({ pre, post }: Rows<number[]>) => ({ pre: pre.map(rounded), post: post.map(rounded) });

/** The bytes of layer maps that a run keeps. */
export function keptBytes(run: Run, detail: Detail): number {
  const tokens = { all: run.tokens.length, objects: 2 * run.mentions.length, none: 0 }[detail];
  return 4 * mapOffset(run, tokens, 'pre', 0);
}

/** A run that deflates well: signals have the digits that the view shows, and maps that are left out are zero. */
export function slim(run: Run, detail: Detail): Run {
  const keep = (map: Uint16Array) => {
    if (detail === 'all') return map;
    const kept = new Uint16Array(map.length);
    for (const { token } of detail === 'objects' ? run.mentions : []) {
      const start = mapOffset(run, token, 'pre', 0);
      kept.set(map.subarray(start, mapOffset(run, token + 1, 'post', 0)), start);
    }
    return kept;
  };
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
