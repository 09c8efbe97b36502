import assert from 'node:assert/strict';
import { gunzipSync } from 'node:zlib';
import { range, seededRandom } from '../../../src/core/math';
import { readRun } from '../../../src/core/run/file';
import { signalMap } from '../../../src/core/run/maps';
import { syntheticImage, syntheticRun } from '../../synthetic-run';
import { write } from './write';

const element = (html: string, id: string) => new RegExp(`id="${id}">([^<]*)`).exec(html)![1];
const unpacked = (html: string, index: number) =>
  readRun(gunzipSync(Buffer.from(element(html, `run-${index}`), 'base64')), 'run');

describe('the HTML report’s contents', () => {
  const run = syntheticRun({ images: [syntheticImage({ grid: { rows: 16, cols: 16 } })] });

  it('holds every map of a lone run', async () => {
    assert.deepEqual(unpacked(await write('html', [run]), 0).maps, run.maps);
  });

  it('holds both rows of each object in a gallery, and no other token’s', async () => {
    const packed = unpacked(await write('html', [run, run]), 1);
    const map = (from, token: number, row) => signalMap(from, 'attention', { first: token, last: token }, row, [0, 11]);
    for (const { token } of run.mentions) {
      for (const row of ['pre', 'post']) assert.deepEqual(map(packed, token, row), map(run, token, row));
    }
    assert.ok(map(packed, 0, 'pre').every((value) => value === 0));
    assert.deepEqual(packed.maps.evidence, run.maps.evidence);
  });

  it('stays under 20 MB, counts every run and keeps the worst', async () => {
    const random = seededRandom(1);
    const images = [{ ...run.images[0], preview: new Uint8Array(1e6).map(() => 256 * random()) }];
    const answer = run.answer.padEnd(3000, 'é');
    const runs = range(12_000).map((i) => ({
      ...run,
      images,
      answer,
      request: { ...run.request, name: `case ${i}` },
      mentions: run.mentions.map((mention) => (i === 7777 && mention.flagged ? { ...mention, risk: 0.99 } : mention)),
    }));
    const html = await write('html', runs);
    assert.ok(Buffer.byteLength(html) < 19.3e6, `${Buffer.byteLength(html)} bytes, without the script`);
    const { totals, entries } = JSON.parse(element(html, 'gallery'));
    assert.equal(totals.runs.doubtful, 12_000);
    assert.deepEqual(totals.invented[0], { object: 'price tag', doubtful: 12_000, mentioned: 12_000 });
    assert.equal(entries[0].name, 'case 7777');
    assert.equal(unpacked(html, 0).request.name, 'case 7777');
  });
});
