import assert from 'node:assert/strict';
import type { Page } from 'playwright-core';
import { patchRectangle } from '../../src/core/grounding/patches';
import { syntheticImage, syntheticRun } from '../synthetic-run';
import { done, sharedInspector } from './harness';

/** Where each photo's map is brightest on screen, as shares of the photo's width and height. */
function peaks(page: Page) {
  return page.locator('.picture .frame').evaluateAll((frames) =>
    frames.map((frame) => {
      const canvas = frame.querySelector('canvas')!;
      const { data } = canvas.getContext('2d')!.getImageData(0, 0, canvas.width, canvas.height);
      let best = 0;
      for (let i = 0; i < data.length / 4; i++) if (data[4 * i + 1] > data[4 * best + 1]) best = i;
      const [map, photo] = [canvas.getBoundingClientRect(), frame.getBoundingClientRect()];
      return {
        x: (map.x - photo.x + (((best % canvas.width) + 0.5) / canvas.width) * map.width) / photo.width,
        y: (map.y - photo.y + ((Math.floor(best / canvas.width) + 0.5) / canvas.height) * map.height) / photo.height,
        brightness: data[4 * best + 1],
      };
    }),
  );
}

async function assertPeak(page: Page, { images }, patch: number) {
  const { image, x, y, width, height } = patchRectangle(images, patch);
  const all = await peaks(page);
  const [foundX, foundY] = [all[image].x * images[image].width, all[image].y * images[image].height];
  assert.ok(
    foundX > x && foundX < x + width && foundY > y && foundY < y + height,
    `(${foundX}, ${foundY}) is not in patch ${patch}`,
  );
  assert.equal(all[image].brightness, Math.max(...all.map(({ brightness }) => brightness)));
}

describe('the inspector’s maps', () => {
  const ui = sharedInspector();
  const radio = (name: string) => ui.page.getByRole('radio', { name }).click();
  const word = (name: string) => ui.page.getByRole('option', { name: new RegExp(`^${name}\\b`) });
  const caption = () => ui.page.locator('.picture .map-caption').innerText();
  const run = syntheticRun({ peak: (row) => 2 * row });
  const ownRow = (object: string) => 2 * (run.mentions.find((mention) => mention.object === object)!.token + 1);

  it('opens on the riskiest object, and each object peaks on its own place', async () => {
    await ui.show(done(run));
    assert.match(await caption(), /Evidence for “price tag”/);
    await assertPeak(ui.page, run, ownRow('price tag'));
    await word('cup').click();
    await assertPeak(ui.page, run, ownRow('cup'));
  });

  it('previews on hover, and goes back to the locked word', async () => {
    await ui.show(done(run));
    await word('spoon').hover();
    await assertPeak(ui.page, run, ownRow('spoon'));
    await ui.page.locator('h1').hover();
    await assertPeak(ui.page, run, ownRow('price tag'));
  });

  it('has both rows of the first and the last token, and says which it shows', async () => {
    await ui.show(done(run));
    await radio('Attention');
    for (const [key, token] of [
      ['Home', 0],
      ['End', run.tokens.length - 1],
    ] as const) {
      await ui.page.getByRole('listbox', { name: 'Answer' }).press(key);
      await radio('Pre row');
      await assertPeak(ui.page, run, 2 * token);
      assert.match(await caption(), /pre row/);
      await radio('Post row');
      await assertPeak(ui.page, run, 2 * token + 2);
      assert.match(await caption(), /post row/);
    }
  });

  it('says that a word that is no object shows attention', async () => {
    await ui.show(done(run));
    await word('stands').click();
    assert.match(await caption(), /Only objects have an evidence map.*layers 4–9/s);
  });

  it('shows every layer as a thumbnail, and the slider changes the map', async () => {
    await ui.show(done(run));
    assert.equal(await ui.page.getByRole('group', { name: 'Layers' }).getByRole('button').count(), 12);
    const pixels = () =>
      ui.page.locator('.picture .photo canvas').evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
    const seen = new Set([await pixels()]);
    for (const layer of ['1', '12']) {
      await ui.page.getByRole('slider', { name: 'Layer' }).fill(layer);
      seen.add(await pixels());
    }
    assert.equal(seen.size, 3);
  });

  it('gives the run’s own ADS and CGC under Blobs and Similarity', async () => {
    await ui.show(done(run));
    const { ads, cgc } = run.tokens[ownRow('price tag') / 2 - 1];
    await radio('Blobs');
    assert.ok((await caption()).includes(`ADS ${ads.post[6].toFixed(2)} =`));
    await radio('Similarity');
    assert.ok((await caption()).includes(`CGC ${cgc.post[6].toFixed(2)} `));
  });

  const layouts = {
    'a wide photo': { width: 900, height: 300 },
    'a tall photo': { width: 300, height: 900 },
    'a cropped photo': { width: 900, height: 300, seen: { x: 300, y: 0, width: 300, height: 300 } },
    'a padded photo': { width: 900, height: 300, seen: { x: 0, y: -300, width: 900, height: 900 } },
    '3 × 4 tiles': { grid: { rows: 24, cols: 32 }, tiles: { rows: 3, cols: 4 }, overview: true },
  };
  for (const [name, layout] of Object.entries(layouts)) {
    it(`puts a patch in its place on ${name}`, async () => {
      const shaped = syntheticRun({ layers: 2, images: [syntheticImage(layout)], peak: () => 38 });
      await ui.show(done(shaped));
      await assertPeak(ui.page, shaped, 38);
    });
  }

  it('gives two images their own overlays and shares', async () => {
    const images = [syntheticImage(), syntheticImage({ source: 'b.jpg', width: 300, grid: { rows: 6, cols: 4 } })];
    for (const [patch, share] of [
      [9, 'Image 1 · 100%'],
      [64 + 9, 'Image 2 · 100%'],
    ] as const) {
      const pair = syntheticRun({ images, peak: () => patch });
      await ui.show(done(pair));
      await assertPeak(ui.page, pair, patch);
      await ui.page.getByText(share).waitFor();
    }
  });

  it('colours the answer by a clicked patch', async () => {
    await ui.show(done(run));
    const { width, height } = (await ui.page.getByRole('application').boundingBox())!;
    await ui.page.getByRole('application').click({ position: { x: (width * 6.5) / 8, y: (height * 0.5) / 8 } });
    assert.equal(await ui.page.locator('.word[style*="--tint: 1.00"]').innerText(), 'cup');
  });

  it('says what the model saw', async () => {
    const image = syntheticImage({ ...layouts['3 × 4 tiles'], resized: { width: 2048, height: 1536 }, tokens: 832 });
    await ui.show(done(syntheticRun({ layers: 2, images: [image] })));
    await ui.page.getByText('What the model saw').click();
    const text = await ui.page.locator('.input').innerText();
    for (const fact of ['844 prompt tokens, 832 for', '2,048 × 1,536', '4 × 3', '32 × 24', 'Overview', 'User:<image>'])
      assert.ok(text.includes(fact), fact);
  });
});
