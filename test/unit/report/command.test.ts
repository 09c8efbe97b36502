import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { saveRun } from '../../../src/engine/batch/run-files';
import { startShardLog } from '../../../src/engine/batch/shard-log';
import { syntheticRun } from '../../synthetic-run';

const report = (...args: string[]) =>
  spawnSync(process.execPath, ['dist/cli.cjs', 'report', ...args], { encoding: 'utf8' });

describe('patchlight report', () => {
  let folder: string;
  beforeEach(() => (folder = mkdtempSync(join(tmpdir(), 'report-'))));
  afterEach(() => rmSync(folder, { recursive: true }));

  async function shard(index: number, count: number) {
    const log = await startShardLog(folder, { index, count });
    for (let item = index; item < 6; item += count) {
      const file = `${9 - item}.patchlight`;
      await saveRun(join(folder, file), syntheticRun({ name: `case ${item}`, layers: 2 }));
      await log({ item, file });
    }
    await log({ finished: true });
  }

  it('merges shards in the order of the input', async () => {
    await Promise.all([shard(1, 2), shard(0, 2)]);
    const { status, stdout } = report(folder, '--format', 'json');
    assert.equal(status, 0);
    assert.deepEqual(
      stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line).name),
      [0, 1, 2, 3, 4, 5].map((item) => `case ${item}`),
    );
  });

  it('names a missing shard and a damaged file, reports the rest, and stores no absolute path', async () => {
    await shard(0, 2);
    writeFileSync(join(folder, 'bad.patchlight'), 'not a zip');
    const { status, stderr } = report(folder, '--out', join(folder, 'report.HTML'));
    const html = readFileSync(join(folder, 'report.HTML'), 'utf8');
    assert.equal(status, 2);
    for (const text of [stderr, html]) assert.match(text, /shard 1\/2 is missing.*bad.patchlight: is damaged/s);
    assert.match(html, /"doubtful":3/);
    assert.ok(!html.includes(folder));
    assert.ok(html.length < 3e6);
  });

  it('leaves an earlier report alone when no run can be read', () => {
    const out = join(folder, 'report.csv');
    writeFileSync(out, 'earlier');
    const { status, stderr } = report(join(folder, 'gone.patchlight'), '--out', out);
    assert.equal(status, 2);
    assert.match(stderr, /^error: .*gone.patchlight: no such file or directory\n$/);
    assert.equal(readFileSync(out, 'utf8'), 'earlier');
  });

  it('refuses to write over a run', async () => {
    await shard(0, 6);
    const run = join(folder, '9.patchlight');
    assert.match(report(run, '--format', 'json', '--out', run).stderr, /a report cannot be saved as a run/);
  });
});
