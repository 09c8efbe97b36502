import type { Rectangle } from '../geometry';
import { ads } from '../grounding/ads';
import { patchRectangle, type Patched } from '../grounding/patches';
import { argmax, range, seededRandom, sum } from '../math';
import type { RunImage } from './run';

/** A part of one of a run's images, in upright pixels. */
export interface Region extends Rectangle {
  image: number;
}

type Seen = Pick<RunImage, 'seen'>;

const CONTROL_DRAWS = 64;

/** The patches of a map's heaviest blob. A peak too narrow to make a blob gives the map's top patches. */
export function mainBlob(map: Float32Array, images: Patched[]): Region[] {
  const grids = images.map(({ grid }) => grid);
  const { blobs, sinks } = ads(map, grids);
  const heaviest = blobs.at(argmax(blobs.map((blob) => sum(blob.map((patch) => map[patch])))));
  const patches = heaviest?.includes(argmax(map)) ? heaviest : [...blobs.flat(), ...sinks];
  return patches.map((patch) => patchRectangle(images, patch));
}

function intersect<T extends Rectangle>(a: T, b: Rectangle): T | undefined {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width > 0 && height > 0 ? { ...a, x, y, width, height } : undefined;
}

export const areaOf = (rectangles: Rectangle[]) => sum(rectangles.map(({ width, height }) => width * height));

function rounded<T extends Rectangle>(rectangle: T): T {
  const [x, y] = [Math.round(rectangle.x), Math.round(rectangle.y)];
  const [right, bottom] = [Math.round(rectangle.x + rectangle.width), Math.round(rectangle.y + rectangle.height)];
  return { ...rectangle, x, y, width: right - x, height: bottom - y };
}

/** What the model sees of each region, on whole pixels, so that a moved copy hides exactly as many. */
export function wholePixels(regions: Region[], images: Seen[]): Region[] {
  return regions.flatMap((region) => {
    const image = images.at(region.image);
    return (image && intersect(rounded(region), rounded(image.seen))) ?? [];
  });
}

/** Moves the regions of each image together, to the random place where they cover the least of themselves. */
export function controlRegions(regions: Region[], images: Seen[], seed: number): Region[] {
  const random = seededRandom(seed);
  return images.flatMap(({ seen }, image) => {
    const frame = rounded(seen);
    const mask = regions.filter((region) => region.image === image);
    const draws = range(CONTROL_DRAWS).map(() => {
      const moved = shift(mask, frame, Math.floor(random() * frame.width), Math.floor(random() * frame.height));
      return { moved, overlap: areaOf(moved.flatMap((a) => mask.flatMap((b) => intersect(a, b) ?? []))) };
    });
    return draws.sort((a, b) => a.overlap - b.overlap || a.moved.length - b.moved.length)[0].moved;
  });
}

/** What leaves the frame on one side comes back on the other, which keeps the area. */
function shift(mask: Region[], frame: Rectangle, right: number, down: number): Region[] {
  return mask.flatMap((region) =>
    [right, right - frame.width].flatMap((dx) =>
      [down, down - frame.height].flatMap(
        (dy) => intersect({ ...region, x: region.x + dx, y: region.y + dy }, frame) ?? [],
      ),
    ),
  );
}
