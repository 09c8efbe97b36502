import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { mean } from '../../src/core/math';
import { gpuIsWorthUsing } from '../../src/engine/runtime/device';
import { describeWithMetadata } from '../checkpoints/published';
import { assertParity, gapsBetween } from './engine';
import { expectedFor, useScratch } from './families/scratch';

/** A Vulkan driver that runs on the CPU, such as Mesa's lavapipe. */
const SOFTWARE_DRIVER = process.env.PATCHLIGHT_SOFTWARE_VULKAN;
const CASE = 'smolvlm, a wide image';

(SOFTWARE_DRIVER ? describeWithMetadata : describe.skip)('WebGPU, on a software driver', () => {
  const { engine, path, run, settingsOf } = useScratch();
  let settings;
  before(async () => {
    process.env.VK_ICD_FILENAMES = SOFTWARE_DRIVER;
    settings = { ...(await settingsOf(CASE)), device: 'webgpu' };
  });

  it('equals PyTorch in float32, alone, from a cached prefix and in a batch', async () => {
    const alone = await run(settings);
    assert.equal(alone.model.device, 'webgpu');
    assertParity(alone, expectedFor(CASE));
    const [again, shorter] = await Promise.all([run(settings), run({ ...settings, maxTokens: 3 })]);
    assertParity(again, expectedFor(CASE));
    assert.ok(alone.answer.startsWith(shorter.answer));
  });

  it('is not what auto chooses', async () => {
    const { model } = await run({ ...settings, device: 'auto', images: [] });
    assert.equal(model.device, 'cpu');
    assert.equal(await gpuIsWorthUsing(), false);
  });

  it('stays close in int8, with every product on the GPU', async () => {
    await engine.stop();
    mkdirSync((process.env.PATCHLIGHT_PROFILE = path('profile')));
    const expected = expectedFor(CASE).tokens;
    const { tokens } = await run({ ...settings, precision: 'int8', answer: expected.map(({ id }) => id) });
    assert.ok(mean(gapsBetween(tokens, expected).cgc) < 0.003);

    await engine.stop();
    const profiles = readdirSync(path('profile')).map((name) =>
      JSON.parse(readFileSync(path(`profile/${name}`), 'utf8')),
    );
    const nodes = profiles
      .map((events) => events.filter(({ args }) => args?.provider).map(({ args }) => args))
      .filter((nodes) => nodes.some(({ op_name }) => op_name === 'MatMulNBits'));
    assert.equal(nodes.length, 3, 'the vision tower, the decoder and the head');
    const onCpu = nodes.flat().filter(({ provider, op_name }) => provider.startsWith('CPU') && op_name !== 'Identity');
    assert.deepEqual([...new Set(onCpu.map(({ op_name }) => op_name))], []);
  });
});
