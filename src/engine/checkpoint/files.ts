import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { z } from 'zod';
import { InputError, messageOf } from '../../core/errors';

/** A checkpoint folder's text and JSON files. */
export class CheckpointFiles {
  constructor(readonly folder: string) {}

  path(name: string): string {
    return join(this.folder, name);
  }

  has(name: string): boolean {
    return existsSync(this.path(name));
  }

  text(name: string): string {
    if (!this.has(name)) throw new InputError(`${this.folder}: the checkpoint has no ${name}`);
    return new TextDecoder().decode(readFileSync(this.path(name)));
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
    throw new InputError(`${this.path(name)}: ${path.join('.')} is not supported (${message})`);
  }

  optionalJson<T>(name: string, schema: z.ZodType<T>): T | undefined {
    return this.has(name) ? this.json(name, schema) : undefined;
  }
}
