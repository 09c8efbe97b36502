import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type * as z from 'zod';
import { InputError, messageOf } from '../../core/errors';

/** The Hugging Face id of a folder that lies in its cache. Any other goes by its path. */
export function nameOfFolder(folder: string): string {
  return /models--([^\\/]+).snapshots.\w+$/.exec(folder)?.[1].replace('--', '/') ?? folder;
}

/** A checkpoint folder's text and JSON files. */
export class CheckpointFiles {
  readonly name: string;

  constructor(readonly folder: string) {
    this.name = nameOfFolder(folder);
  }

  path(name: string): string {
    return join(this.folder, name);
  }

  has(name: string): boolean {
    return existsSync(this.path(name));
  }

  text(name: string): string {
    if (!this.has(name)) throw new InputError(`${this.name}: the checkpoint has no ${name}`);
    // Git on Windows rewrites line ends, which in a template would change the prompt.
    return new TextDecoder().decode(readFileSync(this.path(name))).replaceAll('\r\n', '\n');
  }

  json<T>(name: string, schema: z.ZodType<T>): T {
    const text = this.text(name);
    let value: unknown;
    try {
      value = JSON.parse(text);
    } catch (error) {
      throw new InputError(`${this.path(name)}: ${messageOf(error)}`);
    }
    const result = schema.safeParse(value);
    if (result.success) return result.data;
    const [{ path, message }] = result.error.issues;
    throw new InputError(
      `${this.path(name).replace(this.folder, this.name)}: ${path.join('.')} is not supported (${message})`,
    );
  }

  optionalJson<T>(name: string, schema: z.ZodType<T>): T | undefined {
    return this.has(name) ? this.json(name, schema) : undefined;
  }
}

/** Files that only make sense together. Those before the bar show that a folder has the set. */
const SETS = [
  'tokenizer.json tokenizer.model vocab.json | merges.txt tokenizer_config.json added_tokens.json',
  'chat_template.jinja chat_template.json |',
  'preprocessor_config.json processor_config.json |',
  'generation_config.json |',
].map((set) => set.split('|').map((names) => names.trim().split(' ')));

/** A tokenizer, template or image settings that were saved with an adapter are what it was trained with, so they win. */
export class AdaptedFiles extends CheckpointFiles {
  constructor(
    folder: string,
    private readonly adapter: CheckpointFiles,
  ) {
    super(folder);
  }

  override path(name: string): string {
    const [marks = []] = SETS.find((set) => set.flat().includes(name)) ?? [];
    return marks.some((mark) => this.adapter.has(mark)) ? this.adapter.path(name) : super.path(name);
  }
}
