import { join } from 'node:path';
import { standardName } from '../../src/engine/checkpoint/names';
import { writeFiles, type RandomCheckpoint } from './published';
import { randomTensors, writeSafetensors } from './random';
import type { Shapes } from './tensors';

/** A random LoRA adapter for `base`, with the tensors that PEFT would save for `config`. */
export function randomAdapter(base: RandomCheckpoint, config): RandomCheckpoint {
  const shapes: Shapes = {};
  for (const [name, { shape }] of Object.entries(base.tensors)) {
    const module = standardName(name).replace(/\.(weight|bias)$/, '');
    const among = (endings: string[] = []) => endings.find((ending) => `.${module}`.endsWith(`.${ending}`));
    const prefix = `base_model.model.${module}`;
    if (among(config.modules_to_save)) shapes[`base_model.model.${standardName(name)}`] = shape;
    if (!among(config.target_modules) || !name.endsWith('.weight')) continue;
    const rank = config.rank_pattern?.[among(Object.keys(config.rank_pattern))!] ?? config.r;
    const [outputs, inputs] = shape;
    if (module.endsWith('embed_tokens')) {
      Object.assign(shapes, {
        [`${prefix}.lora_embedding_A`]: [rank, outputs],
        [`${prefix}.lora_embedding_B`]: [inputs, rank],
      });
    } else
      Object.assign(shapes, {
        [`${prefix}.lora_A.weight`]: [rank, inputs],
        [`${prefix}.lora_B.weight`]: [outputs, rank],
      });
    if (config.use_dora) shapes[`${prefix}.lora_magnitude_vector`] = [outputs];
  }
  return { files: { 'adapter_config.json': { peft_type: 'LORA', ...config } }, tensors: randomTensors(shapes) };
}

export function writeAdapter(folder: string, { files, tensors }: RandomCheckpoint): string {
  writeSafetensors(join(writeFiles(folder, files), 'adapter_model.safetensors'), tensors);
  return folder;
}
