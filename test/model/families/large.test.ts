import assert from 'node:assert/strict';
import sharp from 'sharp';
import { describeWithMetadata, smallCheckpoint, writeCheckpoint } from '../../checkpoints/published';
import { newEngine, sampleRequest } from '../engine';
import { useScratch } from './scratch';

describeWithMetadata('Large inputs', () => {
  const { run, path, settingsOf } = useScratch();

  it('takes less extra memory for 8,000 tokens than half a layer of attention would', async () => {
    const settings = await settingsOf('smolvlm, a tiny image');
    let memory = 0;
    const engine = newEngine({ onState: ({ memoryBytes }) => (memory = memoryBytes) });
    const memoryAt = async (tokens: number) => {
      const text = { prompt: ' so'.repeat(tokens * 0.9 - 100), answer: ' so'.repeat(tokens * 0.1) };
      const result = await engine.run(sampleRequest({ ...settings, ...text, imageSize: 384 }));
      assert.ok(Math.abs(result.promptTokenIds.length + result.tokens.length - tokens) < 20);
      return memory;
    };
    try {
      const short = await memoryAt(1000);
      const growth = (await memoryAt(8000)) - short;
      assert.ok(growth < 2 * 8000 ** 2 * 4, `it grew by ${growth} bytes`);
    } finally {
      await engine.stop();
    }
  });

  it("gives a phone photo's token count before encoding it, and runs a smaller size after a cancel", async () => {
    const photo = path('phone.jpg');
    await sharp({ create: { width: 4000, height: 3000, channels: 3, background: 'grey' } }).toFile(photo);
    // A tower that would take many minutes over the whole photo.
    const blocks = [...Array(96).keys()];
    const slow = smallCheckpoint('qwen2_5_vl', { vision_config: { depth: 96, fullatt_block_indexes: blocks } });
    const settings = { model: writeCheckpoint(path('slow'), slow), images: [photo], maxTokens: 1 };

    const controller = new AbortController();
    let tokens;
    const onProgress = (progress) => {
      if (progress.stage === 'prompt') tokens = progress.images[0].tokens;
      if (progress.stage === 'vision') controller.abort(new Error('too large'));
    };
    await assert.rejects(run(settings, { onProgress, signal: controller.signal }), /too large/);
    assert.equal(tokens, 15_301);
    assert.equal((await run({ ...settings, imageSize: 224 })).images[0].tokens, 48);
  });
});
