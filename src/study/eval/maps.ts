import { meanAttention } from '../../core/detect/evidence';
import type { Rectangle } from '../../core/geometry';
import { patchRectangle } from '../../core/grounding/patches';
import { argmax, range, sum } from '../../core/math';
import type { ImageRecord, LabelledMention } from '../collection/record';
import { isInside } from '../samples';

export const MAP_NAMES: Record<string, string> = {
  evidence: "The detector's Evidence map",
  middleAttention: 'Attention, post row, middle layers',
  allAttention: 'Attention, pre row, all layers',
  centre: "The image's centre",
};

const area = ({ width, height }: Rectangle) => width * height;

/** Whether each map's peak lies in a true box, for a named object whose boxes cover under a quarter of the image. */
export function mapHits(
  { images }: ImageRecord,
  { kind, boxes, observation }: LabelledMention,
  evidence?: Float32Array,
) {
  if (kind !== 'object' || boxes.length === 0 || sum(boxes.map(area)) >= area(images[0].seen) / 4) return undefined;
  const { pre, post } = observation;
  const hasCentre = ({ x, y, width, height }: Rectangle) => isInside(boxes, x + width / 2, y + height / 2);
  const hasPeak = (map: Float32Array) => hasCentre(patchRectangle(images, argmax(map)));
  return {
    ...(evidence && { evidence: hasPeak(evidence) }),
    middleAttention: hasPeak(meanAttention(post)),
    allAttention: hasPeak(meanAttention(pre, range(pre.ads.length))),
    centre: hasCentre(images[0].seen),
  };
}
