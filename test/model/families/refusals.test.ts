import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import sharp from 'sharp';
import { listModels, removeModel } from '../../../src/engine/store';
import { randomAdapter, writeAdapter } from '../../checkpoints/adapters';
import { describeWithMetadata, merge, metadataOf, smallCheckpoint, writeCheckpoint } from '../../checkpoints/published';
import { randomTensors } from '../../checkpoints/random';
import { mockHub } from '../../unit/checkpoint/mock-hub';
import { useScratch } from './scratch';

describeWithMetadata('Checkpoints that cannot run as they are', () => {
  const { run, path, settingsOf, engine } = useScratch();
  const refused = (settings, message) => assert.rejects(run(settings), { name: 'InputError', message });
  let llava, settings;
  let count = 0;
  before(async () => ([llava, settings] = [smallCheckpoint('llava'), await settingsOf('llava, a tiny image')]));
  const changed = (changes) => writeCheckpoint(path(`changed-${count++}`), merge(llava, changes));
  const adapter = (config, changes = {}) =>
    writeAdapter(
      path(`adapter-${count++}`),
      merge(randomAdapter(llava, { r: 2, target_modules: ['o_proj'], ...config }), changes),
    );

  async function withMemory(gigabytes: number, test: () => Promise<unknown>) {
    await engine.stop();
    process.env.PATCHLIGHT_MEMORY_GB = String(gigabytes);
    await test().finally(() => (delete process.env.PATCHLIGHT_MEMORY_GB, engine.stop()));
  }

  it('names a config value that would change the result', async () => {
    const configs = {
      'text_config.rope_scaling.rope_type': { text_config: { rope_scaling: { rope_type: 'yarn', factor: 4 } } },
      'text_config.model_type': { text_config: { model_type: 'gemma' } },
      'text_config.use_sliding_window': { text_config: { use_sliding_window: true } },
      vision_feature_select_strategy: { vision_feature_select_strategy: 'full' },
      'is 64 x 64, but config.json makes it 32 x 64': { text_config: { num_key_value_heads: 2 } },
    };
    for (const [cause, config] of Object.entries(configs)) {
      await refused({ model: changed({ files: { 'config.json': config } }) }, new RegExp(cause));
    }
    await refused(
      { model: changed({ files: { 'preprocessor_config.json': { do_pad: true } } }) },
      /do_pad is not supported/,
    );
    await refused(
      { model: changed({ files: { 'generation_config.json': { no_repeat_ngram_size: 3 } } }) },
      /no_repeat_ngram_size/,
    );
  });

  it('stops a chat template that would not end', async () => {
    const model = changed({ files: { 'chat_template.jinja': '{% for i in range(10000000000) %}x{% endfor %}' } });
    await refused({ model }, /the chat template failed .*limit/);
  });

  it('names a tensor that nothing explains', async () => {
    await refused({ model: changed({ tensors: randomTensors({ image_newline: [64] }) }) }, /the tensor image_newline/);
  });

  it('names what is wrong with an adapter', async () => {
    const stray = randomTensors({ 'base_model.model.lm_head.token_adapter.trainable_tokens_delta': [2, 64] });
    const foreign = adapter({ base_model_name_or_path: 'acme/other' });
    await refused(
      { ...settings, adapter: adapter({ init_lora_weights: 'pissa' }) },
      /init_lora_weights is not supported/,
    );
    await refused({ ...settings, adapter: adapter({ peft_type: 'IA3' }) }, /peft_type is not supported/);
    await refused({ ...settings, adapter: adapter({}, { tensors: stray }) }, /trainable_tokens_delta/);
    await refused({ ...settings, adapter: settings.model }, /an adapter needs both/);
    await refused({ adapter: foreign }, /does not fit this model. It was made for acme\/other/);
    await refused(
      { model: adapter({ base_model_name_or_path: path('gone') }) },
      /its base model .*gone: no such folder/,
    );
    const circular = path(`adapter-${count}`);
    await refused({ model: adapter({ base_model_name_or_path: circular }) }, /is an adapter itself/);
  });

  it('refuses by name before the weights are downloaded', async () => {
    const config = metadataOf('llava-hf--llava-1.5-7b-hf')['config.json'];
    const files = { 'config.json': '', 'model.safetensors': 'weights' };
    const hub = await mockHub(files);
    const environment = process.env;
    process.env = {
      ...environment,
      HF_ENDPOINT: hub.url,
      HF_HUB_CACHE: path('hub'),
      HF_HUB_OFFLINE: '',
      HF_TOKEN: 'none',
    };
    const offer = (changes, message) => {
      files['config.json'] = JSON.stringify({ ...config, ...changes });
      return refused({ model: `acme/vlm-${count++}`, precision: 'int8' }, message);
    };
    try {
      await offer({ model_type: 'paligemma' }, /^acme\/vlm-\d+: the architecture paligemma is not supported/);
      await offer({ quantization_config: { quant_method: 'awq' } }, /^acme\/vlm-\d+: it is already quantised \(awq\)/);
      hub.sizes['model.safetensors'] = 14.1e9;
      await withMemory(6, () =>
        offer({}, /in int8 it needs 8.3 GB of memory, and there is 6.0 GB. The precision int4 would fit/),
      );
      await withMemory(4, () => offer({}, /a model of up to 3.2 billion parameters would fit/));
      hub.sizes['model.safetensors'] = 2e15;
      await withMemory(1e7, () => offer({}, /it needs \d+.0 GB of disk, and .* has .* GB free/));
      assert.deepEqual(hub.asked('.safetensors'), []);
    } finally {
      process.env = environment;
      hub.close();
    }
  });

  it('names the image size that would fit the memory, and that size runs', async () => {
    const photo = path('phone.jpg');
    await sharp({ create: { width: 4000, height: 3000, channels: 3, background: 'grey' } }).toFile(photo);
    const qwen = { ...(await settingsOf('qwen2_5_vl, a tiny image')), images: [photo] };
    await withMemory(0.567, async () => {
      await refused(qwen, /its 153\d\d tokens need about .* An image size of 1024 would fit/);
      assert.equal((await run({ ...qwen, imageSize: 1024 })).images[0].tokens, 999);
    });
  });

  it('refuses a picture that is too thin, and takes a 30:1 strip', async () => {
    const strip = async (width) => {
      await sharp({ create: { width, height: 4, channels: 3, background: 'red' } }).toFile(path(`${width}.png`));
      return { ...settings, images: [path(`${width}.png`)] };
    };
    await refused(await strip(40_000), /40000.png: 40000 x 4 is too thin/);
    assert.deepEqual((await run(await strip(120))).images[0].seen, { x: 58, y: 0, width: 4, height: 4 });
  });

  it("lists and removes what was converted, and never the user's folder", async () => {
    const tuned = adapter({});
    await run({ ...settings, adapter: tuned });
    await engine.stop();
    const mine = async () => (await listModels()).filter(({ id }) => [settings.model, tuned].includes(id));
    const listed = await mine();
    assert.deepEqual(
      listed.map(({ downloadedBytes, convertedBytes }) => [downloadedBytes, convertedBytes > 8e6]),
      [
        [0, true],
        [0, true],
      ],
    );
    assert.equal(await removeModel(settings.model), listed[0].bytes + listed[1].bytes);
    assert.deepEqual(await mine(), []);
    assert.ok(existsSync(`${settings.model}/model.safetensors`) && existsSync(`${tuned}/adapter_config.json`));
  });
});
