// A collection is a folder: collection.json, a record for each example, and a log for each shard.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { parseJson } from '../../core/detect/parse-json';
import { InputError } from '../../core/errors';
import { LIMITS } from '../../core/limits';
import { readBytes, readText, writeWhole } from '../../engine/input/files';
import { filesIn } from '../../engine/input/paths';
import { shortHash } from '../hash';

const MANIFEST = 'collection.json';

const manifestSchema = z.object({
  version: z.literal(1),
  /** The flags that decide what is collected, without folders. */
  flags: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])),
});
export type Flags = z.infer<typeof manifestSchema>['flags'];

export const isCollection = (path: string) => existsSync(join(path, MANIFEST));

export function flagsOf(folder: string): Flags {
  if (!isCollection(folder)) throw new InputError(`${folder}: is not a folder made by patchlight collect`);
  const path = join(folder, MANIFEST);
  return parseJson(readText(path), manifestSchema, path).flags;
}

/** Refuses a folder that was collected with other flags, as its records would be overwritten or mixed. */
export async function claimFolder(folder: string, flags: Flags, tag: number): Promise<void> {
  if (!isCollection(folder))
    return writeWhole(join(folder, MANIFEST), JSON.stringify({ version: 1, flags }, null, 2) + '\n', tag);
  const earlier = flagsOf(folder);
  const changed = Object.keys({ ...earlier, ...flags }).find((flag) => earlier[flag] !== flags[flag]);
  if (changed)
    throw new InputError(
      `${folder}: was collected with ${changed} ${earlier[changed] ?? 'unset'}, not ${flags[changed] ?? 'unset'}; choose another --out`,
    );
}

export const recordName = (id: string) => `${/^\d{1,20}$/.test(id) ? id : shortHash(id)}.zip`;

export const recordsIn = (folder: string) => filesIn(folder, '*.zip');

export const recordBytes = (path: string) => readBytes(path, LIMITS.runBytes);
