import { LRUCache } from 'lru-cache';
import { InputError } from '../../core/errors';
import { range, sum } from '../../core/math';
import type { RequestImage, Settings } from '../../core/run/request';
import type { RunImage } from '../../core/run/run';
import { sha256 } from '../hash';
import { decodeImage, preview } from '../image/decode';
import { hide, type Picture } from '../image/picture';
import type { Model } from '../model/model';
import type { PlannedImage } from '../model/prompt';
import type { Job } from './job';

/** For each of the two caches. */
const CACHE_BYTES = 64 * 2 ** 20;

export interface OpenImage extends PlannedImage {
  image: RunImage;
  /** The pixels until they are encoded, and then each tile's [tokens, d]. */
  content: Picture | Float32Array[];
}

/** Turns images into embeddings, and remembers them: whole images for a prompt edit, and tiles for a mask. */
export class ImageEncoder {
  private readonly images = new LRUCache<string, OpenImage>({ maxSize: CACHE_BYTES });
  private readonly tiles = new LRUCache<string, Float32Array>({
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ byteLength }) => byteLength,
  });

  constructor(private readonly model: Model) {}

  async open(input: RequestImage, { imageSize, ignoreOrientation }: Settings): Promise<OpenImage> {
    const { bytes, ...named } = input;
    const hash = sha256(bytes);
    const key = JSON.stringify([hash, input.hidden, imageSize, ignoreOrientation]);
    const known = this.images.get(key);
    if (known) return { ...known, image: { ...known.image, ...named } };

    const { family } = this.model;
    const picture = await decodeImage(input, { ignoreOrientation, transparency: family.transparency });
    const size = { width: picture.width, height: picture.height };
    if (Math.max(size.width / size.height, size.height / size.width) > (family.maxAspect ?? Infinity)) {
      throw new InputError(
        `${input.source}: ${size.width} x ${size.height} is too thin. This model takes up to ${family.maxAspect}:1.`,
      );
    }
    const plan = family.plan(size, imageSize);
    const image = { ...named, ...size, ...plan.layout, sha256: hash, preview: await preview(picture) };
    return { key, plan, image, content: hide(picture, input.hidden ?? []) };
  }

  /** One embedding for each of the image's tokens. `onTile` is called before each tile. */
  async encode(open: OpenImage, job: Job, onTile: () => void): Promise<Float32Array[]> {
    const { content, plan, image } = open;
    const features = Array.isArray(content) ? content : [];
    if (!Array.isArray(content)) {
      for (const tile of await job.time('imageMs', () => plan.tiles(content))) {
        onTile();
        features.push(await job.time('visionMs', () => this.encodeTile(tile)));
      }
      open.content = features;
      this.images.set(open.key, open, { size: sum([image.preview, ...features].map(({ byteLength }) => byteLength)) });
    }
    const width = sum(features.map(({ length }) => length)) / plan.layout.tokens;
    return features.flatMap((tile) =>
      range(tile.length / width).map((token) => tile.subarray(token * width, (token + 1) * width)),
    );
  }

  private async encodeTile(tile: Picture): Promise<Float32Array> {
    const key = `${tile.width} ${sha256(tile.data)}`;
    const features =
      this.tiles.get(key) ?? (await this.model.vision.run(this.model.family.feeds(tile))).floats('features');
    this.tiles.set(key, features);
    return features;
  }
}
