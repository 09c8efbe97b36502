// Which of a checkpoint's files are needed, be they on the hub or in a folder.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { InputError } from '../../core/errors';

export const ADAPTER_CONFIG = 'adapter_config.json';
export const ADAPTER_WEIGHTS = 'adapter_model.safetensors';
const INDEX = 'model.safetensors.index.json';
const METADATA = [
  'config.json',
  ADAPTER_CONFIG,
  'generation_config.json',
  'preprocessor_config.json',
  'processor_config.json',
  'chat_template.json',
  'chat_template.jinja',
  'tokenizer.json',
  'tokenizer_config.json',
  'special_tokens_map.json',
  'added_tokens.json',
  INDEX,
];
const OLDER_TOKENIZERS = ['vocab.json', 'merges.txt', 'tokenizer.model'];
const shardIndex = z.object({ weight_map: z.record(z.string(), z.string()) });

export function metadataFiles<File extends { path: string }>(name: string, files: File[]): File[] {
  const has = (pattern: RegExp) => files.some(({ path }) => pattern.test(path));
  if (!has(/\.safetensors$/)) {
    if (has(/\.gguf$/)) throw new InputError(`${name}: GGUF files are not supported. Use the original checkpoint.`);
    if (has(/^(pytorch_model|adapter_model|model).*\.(bin|pt|pth|ckpt)$/)) {
      throw new InputError(`${name}: its weights are pickle files, which can run code. Save them as safetensors.`);
    }
  }
  if (!has(/^(adapter_)?config\.json$/)) throw new InputError(`${name}: not a checkpoint, as it has no config.json.`);
  const wanted = has(/^tokenizer\.json$/) ? METADATA : [...METADATA, ...OLDER_TOKENIZERS];
  return files.filter(({ path }) => wanted.includes(path));
}

/** `folder` holds the metadata already. */
export async function weightFiles<File extends { path: string }>(
  name: string,
  files: File[],
  folder: string,
  isAdapter = false,
) {
  const find = (wanted: string) => files.find(({ path }) => path === wanted);
  const single = find('model.safetensors');
  if (isAdapter || find(ADAPTER_CONFIG)) {
    const adapter = find(ADAPTER_WEIGHTS);
    if (!isAdapter && (single ?? find(INDEX))) {
      throw new InputError(
        `${name}: it holds both a model and an adapter, which may already be merged. Give it as the adapter of its base model.`,
      );
    }
    if (adapter && find(ADAPTER_CONFIG)) return [adapter];
    throw new InputError(`${name}: an adapter needs both ${ADAPTER_CONFIG} and ${ADAPTER_WEIGHTS}.`);
  }
  if (single) return [single];
  if (!find(INDEX)) throw new InputError(`${name}: it has no model.safetensors.`);
  const shards = await readFile(join(folder, INDEX))
    .then((bytes) => Object.values(shardIndex.parse(JSON.parse(new TextDecoder().decode(bytes))).weight_map))
    .catch(() => Promise.reject(new InputError(`${name}: ${INDEX} is damaged.`)));
  return [...new Set(shards)].map((shard) => {
    const file = find(shard);
    if (!file) throw new InputError(`${name}: ${INDEX} names ${shard}, which is missing.`);
    return file;
  });
}
