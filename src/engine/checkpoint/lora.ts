// PEFT's LoRA adapters, merged into the base weights as those are read.
import * as z from 'zod';
import { InputError } from '../../core/errors';
import { transposeInto } from '../graph/quantise';
import type { CheckpointFiles } from './files';
import { ADAPTER_CONFIG, ADAPTER_WEIGHTS } from './hub-files';
import { standardName } from './names';
import { readSafetensors } from './safetensors';
import { sizeOf, type Weight } from './weight';

const [EMBEDDING, HEAD] = [/\.embed_tokens\.weight$/, 'lm_head.weight'];

const off = z.literal([false, null]).optional();

export const AdapterConfig = z.object({
  peft_type: z.literal('LORA'),
  base_model_name_or_path: z.string().nullish(),
  revision: z.string().nullish(),
  lora_alpha: z.number().default(8),
  // PEFT takes the keys for regular expressions. Those that it writes itself are plain names.
  alpha_pattern: z.record(z.string().regex(/^\^?(\w|\\?\.)+$/), z.number()).nullish(),
  use_rslora: z.boolean().default(false),
  // The other kinds, such as PiSSA, also change the base weights, in a way that the adapter does not record.
  init_lora_weights: z.literal([true, false, 'gaussian', 'eva', 'orthogonal']).optional(),
  fan_in_fan_out: off,
  lora_bias: off,
  use_qalora: off,
  use_bdlora: off,
  ensure_weight_tying: off,
  layer_replication: off,
  alora_invocation_tokens: off,
  arrow_config: off,
  kasa_config: off,
});

function scaleOf(config: z.infer<typeof AdapterConfig>, module: string, rank: number): number {
  const matches = (key: string) => (key.startsWith('^') ? module === key.slice(1) : `.${module}`.endsWith(`.${key}`));
  const special = Object.entries(config.alpha_pattern ?? {}).find(([key]) => matches(key.replaceAll('\\', '')));
  return (special?.[1] ?? config.lora_alpha) / (config.use_rslora ? Math.sqrt(rank) : rank);
}

function transposed(weight: Weight): Weight {
  const [rows, cols] = weight.shape;
  return {
    shape: [cols, rows],
    read: (start = 0, end = cols) =>
      transposeInto(new Float32Array(rows * cols), weight.read(), rows).slice(start * rows, end * rows),
  };
}

/** Adds `factors` × `rows` to `target`. Taking four rows at a time makes it about three times as fast. */
function addMixture(target: Float32Array, factors: Float32Array, rows: Float32Array): void {
  const width = target.length;
  let k = 0;
  for (; k + 4 <= factors.length; k += 4) {
    const [a, b, c, d] = factors.subarray(k);
    for (let i = 0, at = k * width; i < width; i++, at++) {
      target[i] += a * rows[at] + b * rows[at + width] + c * rows[at + 2 * width] + d * rows[at + 3 * width];
    }
  }
  for (; k < factors.length; k++) for (let i = 0; i < width; i++) target[i] += factors[k] * rows[k * width + i];
}

/** base + scale × up × down. With DoRA's `lengths`, each row is then stretched to its length. */
function merged(base: Weight, up: Weight, down: Weight, scale: number, lengths?: Weight): Weight {
  const [rank, width] = [down.shape[0], sizeOf(base.shape.slice(1))];
  return {
    shape: base.shape,
    read(start = 0, end = base.shape[0]) {
      const [values, directions, length] = [base.read(start, end), down.read(), lengths?.read(start, end)];
      const factors = up.read(start, end).map((factor) => factor * scale);
      for (let i = 0; i < end - start; i++) {
        const row = values.subarray(i * width, (i + 1) * width);
        addMixture(row, factors.subarray(i * rank, (i + 1) * rank), directions);
        if (!length) continue;
        const stretch = length[i] / Math.sqrt(row.reduce((total, value) => total + value * value, 0));
        for (let k = 0; k < width; k++) row[k] *= stretch;
      }
      return values;
    },
  };
}

/** Changes `tensors`. It goes by what the adapter holds, since `target_modules` can be spelt in many ways. */
export function applyAdapter(tensors: Map<string, Weight>, files: CheckpointFiles): void {
  const config = files.json(ADAPTER_CONFIG, AdapterConfig);
  const stored = readSafetensors(files.path(ADAPTER_WEIGHTS));
  const left = new Map([...stored].map(([name, weight]) => [name.replace(/^base_model\.model\./, ''), weight]));
  const take = (name: string) => {
    const weight = left.get(name);
    left.delete(name);
    return weight;
  };
  const refuse = (cause: string) => new InputError(`${files.name}: ${cause}`);
  const baseOf = (name: string) => {
    const base = tensors.get(standardName(name));
    if (base) return base;
    throw misfit(name);
  };
  const misfit = (name: string) =>
    refuse(
      `the adapter's ${name} does not fit this model. It was made for ${config.base_model_name_or_path ?? 'another'}.`,
    );
  if (left.size === 0) throw refuse('the adapter has no tensors');

  // A head that is tied to the embedding follows the embedding's own saved copy, but none of the changes after it.
  const copies = [...left.keys()].filter((name) => name.includes('.base_layer.'));
  for (const name of copies) tensors.set(standardName(name.replace('.base_layer.', '.')), take(name)!);
  const embedding = [...tensors].find(([name]) => EMBEDDING.test(name));
  if (embedding && !tensors.has(HEAD)) tensors.set(HEAD, embedding[1]);

  // Whole tensors: `modules_to_save`, trained biases, and embeddings that were resized for new tokens.
  for (const name of [...left.keys()].filter((name) => !name.includes('.lora_') && /\.(weight|bias)$/.test(name))) {
    if (baseOf(name).shape.slice(1).join() !== left.get(name)!.shape.slice(1).join()) throw misfit(name);
    tensors.set(standardName(name), take(name)!);
  }

  for (const name of [...left.keys()]) {
    const [, module, kind] = /^(.+)\.lora_(A\.weight|embedding_A)$/.exec(name) ?? [];
    if (!module) continue;
    const [a, b] = [take(name)!, take(`${module}.lora_${kind.replace('A', 'B')}`)];
    if (!b) throw refuse(`the adapter's ${name} lacks its other half`);
    const isLinear = kind === 'A.weight';
    const [up, down] = isLinear ? [b, a] : [transposed(a), transposed(b)];
    const [base, rank] = [baseOf(`${module}.weight`), a.shape[0]];
    const fits = up.shape[0] === base.shape[0] && up.shape[1] === down.shape[0];
    if (!fits || down.shape.slice(1).join() !== base.shape.slice(1).join()) throw misfit(name);
    const lengths = base.shape.length === 2 && isLinear ? take(`${module}.lora_magnitude_vector`) : undefined;
    tensors.set(standardName(`${module}.weight`), merged(base, up, down, scaleOf(config, module, rank), lengths));
  }
  for (const name of left.keys()) throw refuse(`Patchlight does not know what to do with the adapter's tensor ${name}`);
}
