import assert from 'node:assert/strict';
import { existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { downloadModel, listModels, removeModel } from '../../../src/engine/store';
import { mockHub } from './mock-hub';

describe('the models on disk', () => {
  it("are downloaded, listed and removed, leaving other programs' models alone", async () => {
    const [environment, home] = [process.env, mkdtempSync(join(tmpdir(), 'patchlight-'))];
    const hub = await mockHub({ 'config.json': '{"model_type":"llava"}', 'model.safetensors': 'x'.repeat(5000) });
    process.env = { HF_HOME: home, HF_ENDPOINT: hub.url, PATCHLIGHT_CACHE: home };
    try {
      assert.deepEqual(await listModels(), []);
      const foreign = join(home, 'hub/models--acme--speech');
      mkdirSync(foreign, { recursive: true });
      await downloadModel('acme/vlm');
      const [{ id, bytes, convertedBytes }, ...others] = await listModels();
      assert.deepEqual([id, Math.floor(bytes / 1000), convertedBytes, others], ['acme/vlm', 5, 0, []]);

      await assert.rejects(removeModel('acme/speech'), /has stored nothing of this model/);
      assert.equal(await removeModel('acme/vlm', { keepDownload: true }), 0);
      assert.equal(await removeModel('acme/vlm'), bytes);
      assert.deepEqual([await listModels(), existsSync(foreign)], [[], true]);
    } finally {
      process.env = environment;
      hub.close();
      rmSync(home, { recursive: true });
    }
  });
});
