// The runs on random checkpoints that are held to PyTorch. test/reference/families.ts stores what it computes for them.
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { decodeImage } from '../../src/engine/image/decode';
import { resize } from '../../src/engine/image/resize';
import { randomAdapter, writeAdapter } from './adapters';
import { MODELS, smallCheckpoint, writeCheckpoint } from './published';

const PICTURES = {
  wide: ['coffee.jpg', 630, 210],
  tall: ['astronaut.jpg', 130, 350],
  tiny: ['chelsea.jpg', 5, 5],
  square: ['rocket.jpg', 200, 196],
} as const;

export interface Case {
  model: string;
  /** Changes to the small checkpoint's config. */
  config?: object;
  /** PEFT's settings for a random adapter. */
  adapter?: object;
  images: (keyof typeof PICTURES)[];
  answer?: string;
  imageSize?: number;
}

export const PROMPT = "What's in it? Décris-le, 请。";
export const MAX_TOKENS = 6;

function casesOf(model: string): [string, Case][] {
  const imageSize = model === 'smolvlm' ? 768 : undefined;
  const lead = ['llava', 'smolvlm'].includes(model) ? ' ' : '';
  return [
    [`${model}, a wide image`, { model, images: ['wide'], imageSize }],
    [
      `${model}, a tall image and a given answer`,
      { model, images: ['tall'], imageSize, answer: `${lead}Un café 🥐, 咖啡.` },
    ],
    [`${model}, a tiny image`, { model, images: ['tiny'], imageSize }],
    [`${model}, two images`, { model, images: ['tall', 'square'], imageSize }],
  ];
}

const adapted = (model: string, adapter: object): Case => ({
  model,
  images: ['square'],
  adapter: { r: 6, lora_alpha: 3, ...adapter },
});

export const CASES: Record<string, Case> = {
  ...Object.fromEntries(Object.keys(MODELS).flatMap(casesOf)),
  'internvl, the tower of its largest models': {
    model: 'internvl',
    config: { vision_config: { norm_type: 'rms_norm', use_qk_norm: true, attention_bias: false } },
    images: ['square'],
  },
  'llava, LoRA in the tower and the decoder': adapted('llava', {
    target_modules: ['q_proj', 'k_proj', 'v_proj', 'o_proj'],
  }),
  'llava, DoRA with a saved projector': adapted('llava', {
    target_modules: ['o_proj', 'up_proj'],
    use_dora: true,
    modules_to_save: ['linear_2'],
  }),
  'qwen2_5_vl, rsLoRA with patterns, on a tied embedding too': adapted('qwen2_5_vl', {
    target_modules: ['qkv', 'v_proj', 'down_proj', 'embed_tokens'],
    use_rslora: true,
    lora_alpha: 1,
    rank_pattern: { v_proj: 2 },
    alpha_pattern: { 'layers.1.mlp.down_proj': 4 },
  }),
};

export async function writePicture(folder: string, name: keyof typeof PICTURES): Promise<string> {
  const [source, width, height] = PICTURES[name];
  const photo = await decodeImage({ source, bytes: readFileSync(join('samples', source)) }, { transparency: 'white' });
  const file = join(folder, `${name}.png`);
  await sharp(resize(photo, { width, height }, 'bicubic').data, { raw: { width, height, channels: 3 } }).toFile(file);
  return file;
}

/** Writes what a case needs under `folder`, and returns its settings. */
export async function writeCase(folder: string, name: string) {
  const { model, config, adapter, images, ...rest } = CASES[name];
  mkdirSync(folder, { recursive: true });
  const own = join(folder, name.replace(/\W+/g, '-'));
  const modelFolder = config ? own : join(folder, model);
  if (!existsSync(modelFolder)) writeCheckpoint(modelFolder, smallCheckpoint(model, config));
  return {
    model: modelFolder,
    adapter: adapter && writeAdapter(own, randomAdapter(smallCheckpoint(model), adapter)),
    images: await Promise.all(images.map((image) => writePicture(folder, image))),
    prompt: PROMPT,
    maxTokens: MAX_TOKENS,
    ...rest,
  };
}
