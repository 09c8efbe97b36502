import { quantile } from '../core/detect/statistics';
import { range } from '../core/math';
import type { Band, DetectorInfo } from '../core/run/run';
import type { Sample } from './samples';

export type Bands = NonNullable<DetectorInfo['bands']>;

/** A sample's ADS or CGC by layer, from the paper's features. */
export function byLayer({ paper }: Sample, signal: keyof Bands): Float32Array {
  return signal === 'ads' ? paper.subarray(0, paper.length / 2) : paper.subarray(paper.length / 2);
}

/** The quartiles of ADS and CGC by layer, for real and for invented objects. */
export function bandsOf(samples: Sample[]): Bands {
  const band = (signal: keyof Bands, invented: boolean): Band => {
    const curves = samples.filter((sample) => sample.invented === invented).map((sample) => byLayer(sample, signal));
    const at = (share: number) =>
      range(curves[0].length).map((layer) =>
        quantile(
          curves.map((curve) => curve[layer]),
          share,
        ),
      );
    return { low: at(0.25), median: at(0.5), high: at(0.75) };
  };
  const both = (signal: keyof Bands) => ({ real: band(signal, false), invented: band(signal, true) });
  return { ads: both('ads'), cgc: both('cgc') };
}
