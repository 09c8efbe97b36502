import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeCase } from '../../checkpoints/cases';
import { fetchTokenizers } from '../../checkpoints/published';
import { newEngine, sampleRequest } from '../engine';

/** An engine and a folder for the suite that calls it. Converted weights go to the folder too. */
export function useScratch() {
  const environment = { ...process.env };
  const scratch = {
    folder: '',
    engine: newEngine(),
    path: (name: string) => join(scratch.folder, name),
    settingsOf: (name: string) => writeCase(scratch.folder, name),
    run: (settings, options?) =>
      scratch.engine.run(sampleRequest({ precision: 'float32', imageSize: undefined, ...settings }), options),
  };
  before(async () => {
    await fetchTokenizers();
    scratch.folder = mkdtempSync(join(tmpdir(), 'patchlight-'));
    process.env.PATCHLIGHT_CACHE = scratch.path('cache');
  });
  after(async () => {
    await scratch.engine.stop();
    for (const name of Object.keys(process.env)) if (!(name in environment)) delete process.env[name];
    Object.assign(process.env, environment);
    rmSync(scratch.folder, { recursive: true });
  });
  return scratch;
}

/** What PyTorch computed for one of the cases. */
export function expectedFor(name: string) {
  const lines = readFileSync('test/fixtures/families.jsonl', 'utf8').trim().split('\n');
  const { promptRuns, ...values } = lines.map((line) => JSON.parse(line)).find((line) => line.name === name);
  return { ...values, promptTokenIds: promptRuns.flatMap(([id, count]) => Array(count).fill(id)) };
}
