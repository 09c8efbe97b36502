import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { standardName } from '../../../src/engine/checkpoint/names';
import { randomAdapter, writeAdapter } from '../../checkpoints/adapters';
import { CASES, writePicture } from '../../checkpoints/cases';
import { bothLayouts } from '../../checkpoints/internvl-chat';
import {
  describeWithMetadata,
  metadataOf,
  smallCheckpoint,
  writeCheckpoint,
  writeFiles,
} from '../../checkpoints/published';
import { assertParity, sampleRequest } from '../engine';
import { expectedFor, useScratch } from './scratch';

const renamed = (tensors, rename) =>
  Object.fromEntries<any>(Object.entries(tensors).map(([name, tensor]) => [rename(name), tensor]));

describeWithMetadata('One model, saved in other ways', () => {
  const scratch = useScratch();
  const { run, path, settingsOf } = scratch;
  const system =
    '你是书生·万象，英文名是InternVL，是由上海人工智能实验室、清华大学及多家合作单位联合开发的多模态大语言模型。';

  for (const size of ['1B', '8B'] as const) {
    it(`InternVL2.5-${size}'s own layout gives what the -hf layout does`, async () => {
      const { hf, chat } = bothLayouts(size);
      const settings = {
        images: [await writePicture(scratch.folder, 'wide')],
        precision: 'float32',
        imageSize: undefined,
        maxTokens: 4,
      };
      const request = sampleRequest({ ...settings, model: writeCheckpoint(path(`hf-${size}`), hf) });
      request.messages.unshift({ role: 'system', parts: [{ type: 'text', text: system }] });
      const expected = await scratch.engine.run(request);
      const actual = await run({ ...settings, model: writeCheckpoint(path(`chat-${size}`), chat) });
      assert.deepEqual(actual.promptTokenIds, expected.promptTokenIds);
      assert.deepEqual(
        actual.tokens.map(({ id, logprob }) => [id, logprob]),
        expected.tokens.map(({ id, logprob }) => [id, logprob]),
      );
      assert.deepEqual(actual.maps.similarity, expected.maps.similarity);
    });
  }

  it('InternVL2.5-8B starts with its start token, on a SentencePiece tokenizer', async () => {
    const { files, tensors } = bothLayouts('8B').chat;
    const own = {
      'config.json': files['config.json'],
      'tokenizer.model': readFileSync('test/fixtures/tokenizers/tokenizer.model'),
      ...metadataOf('OpenGVLab--InternVL2_5-8B/from-InternVL2-2B'),
    };
    const model = writeCheckpoint(path('pieces'), { files: own, tensors });
    const result = await run({
      model,
      images: [await writePicture(scratch.folder, 'tiny')],
      prompt: 'Q',
      answer: 'A cat.',
    });
    assert.equal(
      result.promptText,
      `<|im_start|>system\n${system}<|im_end|>\n<|im_start|>user\n<img><IMG_CONTEXT>×256</img>\nQ<|im_end|>\n<|im_start|>assistant\n`,
    );
    assert.deepEqual(result.promptTokenIds.slice(0, 2), [1, 92543]);
    assert.equal(result.answer, 'A cat.');
  });

  it("LLaVA in float16 shards, with transformers 5's names and files, old buffers and Windows line ends", async () => {
    const name = 'llava, a wide image';
    const { files, tensors } = smallCheckpoint('llava');
    const saved = { ...metadataOf('lora--llava-1.5-7b-hf'), 'adapter_config.json': undefined };
    saved['chat_template.jinja'] = `\ufeff${saved['chat_template.jinja']}\n`.replaceAll('\n', '\r\n');
    const checkpoint = {
      files: { ...files, 'preprocessor_config.json': undefined, 'chat_template.json': undefined, ...saved },
      tensors: {
        ...renamed(tensors, standardName),
        'model.language_model.layers.0.self_attn.rotary_emb.inv_freq': tensors['multi_modal_projector.linear_1.bias'],
      },
    };
    const model = writeCheckpoint(path('llava-5'), checkpoint, 'F16', 3);
    assertParity(await run({ ...(await settingsOf(name)), model }), expectedFor(name));
  });

  it('Qwen2.5-VL in float32, with a nested text config and rope_parameters', async () => {
    const name = 'qwen2_5_vl, a wide image';
    const { files, tensors } = smallCheckpoint('qwen2_5_vl');
    const { vision_config, model_type, rope_theta, rope_scaling, ...text } = files['config.json'];
    const rope_parameters = { ...rope_scaling, rope_theta, rope_type: 'default' };
    const config = {
      model_type,
      vision_config,
      text_config: { ...text, model_type: 'qwen2_5_vl_text', rope_parameters },
    };
    const checkpoint = { files: { ...files, 'config.json': config }, tensors: renamed(tensors, standardName) };
    const model = writeCheckpoint(path('qwen-5'), checkpoint, 'F32');
    assertParity(await run({ ...(await settingsOf(name)), model }), expectedFor(name));
  });

  it("an adapter with an old version's names, given as the model", async () => {
    const name = 'llava, LoRA in the tower and the decoder';
    const settings = await settingsOf(name);
    const { files, tensors } = randomAdapter(smallCheckpoint('llava'), {
      ...CASES[name].adapter,
      base_model_name_or_path: settings.model,
    });
    const old = renamed(tensors, (tensor) =>
      tensor
        .replace('model.language_model', 'language_model.model')
        .replace('model.vision_tower', 'vision_tower.vision_model'),
    );
    const result = await run({
      ...settings,
      adapter: undefined,
      model: writeAdapter(path('old'), { files, tensors: old }),
    });
    assertParity(result, expectedFor(name));
    assert.deepEqual([result.model.id, result.model.adapter?.id], ['llava', 'old']);
  });

  it('an adapter brings the image settings that it was trained with', async () => {
    const settings = await settingsOf('qwen2_5_vl, rsLoRA with patterns, on a tied embedding too');
    writeFiles(settings.adapter!, {
      'processor_config.json': metadataOf('lora--Qwen2.5-VL-3B-Instruct')['processor_config.json'],
    });
    assert.deepEqual((await run(settings)).images[0].resized, { width: 476, height: 448 });
  });
});
