import assert from 'node:assert/strict';
import { join } from 'node:path';
import sharp from 'sharp';
import { folderWith } from '../files';
import { newEngine, sampleRequest } from './engine';

const HALF = 256;

/** A grey picture with sample photos in some of its quadrants, which are numbered row by row. */
async function collage(photos: Record<number, string>): Promise<string> {
  const file = join(folderWith(), 'collage.png');
  const parts = Object.entries(photos).map(async ([quadrant, photo]) => ({
    input: await sharp(join('samples', photo)).resize(HALF, HALF).toBuffer(),
    left: HALF * (Number(quadrant) % 2),
    top: HALF * Math.floor(Number(quadrant) / 2),
  }));
  const create = { width: 2 * HALF, height: 2 * HALF, channels: 3 as const, background: 'grey' };
  await sharp({ create })
    .composite(await Promise.all(parts))
    .toFile(file);
  return file;
}

const quadrantOf = ({ focus }) => 2 * Math.floor(focus.y / HALF) + Math.floor(focus.x / HALF);

describe('The evidence map of SmolVLM-256M', () => {
  const engine = newEngine();
  after(() => engine.stop());
  const mentionsOf = async (images, answer) => (await engine.run(sampleRequest({ images, answer }))).mentions;

  it('follows two objects through the four quadrants, each noun on its own', async () => {
    for (const quadrant of [0, 1, 2, 3]) {
      const picture = await collage({ [quadrant]: 'chelsea.jpg', [3 - quadrant]: 'coffee.jpg' });
      assert.deepEqual((await mentionsOf([picture], 'A cat and a cup.')).map(quadrantOf), [quadrant, 3 - quadrant]);
    }
  });

  it('points at the right one of two images, in either order', async () => {
    const imagesOf = async (...images) =>
      (await mentionsOf(images, 'A cat and a cup.')).map(({ focus }) => focus.image);
    assert.deepEqual(await imagesOf('chelsea.jpg', 'coffee.jpg'), [0, 1]);
    assert.deepEqual(await imagesOf('coffee.jpg', 'chelsea.jpg'), [1, 0]);
  });
});
