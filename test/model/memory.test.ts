import assert from 'node:assert/strict';
import { range } from '../../src/core/math';
import { describeWithMetadata } from '../checkpoints/published';
import { newEngine, sampleRequest } from './engine';
import { useScratch } from './families/scratch';

describeWithMetadata("The engine's memory", () => {
  const { settingsOf } = useScratch();

  it('is flat over 200 runs of changing lengths', async () => {
    const settings = { ...(await settingsOf('smolvlm, a tiny image')), imageSize: 384, maxTokens: 3 };
    const megabytes = [];
    let latest = 0;
    const engine = newEngine({ onState: ({ memoryBytes = 0 }) => (latest = memoryBytes / 2 ** 20) });
    try {
      for (const i of range(200)) {
        const request = sampleRequest({ ...settings, prompt: `${i} ${'and more '.repeat(i % 37)}` });
        await engine.run({ ...request, answer: 'A cat on a mat.' });
        megabytes.push(latest);
      }
    } finally {
      await engine.stop();
    }
    const growth = Math.min(...megabytes.slice(150)) - Math.min(...megabytes.slice(50, 100));
    assert.ok(megabytes[50] > 0 && growth < 30, `it grew by ${growth} MB`);
  });
});
