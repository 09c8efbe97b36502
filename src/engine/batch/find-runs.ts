import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { InputError } from '../../core/errors';
import { RUN_EXTENSION } from '../../core/run/file';
import { filesIn } from '../input/paths';
import { describeMissing, readShardLogs } from './shard-log';

export interface FoundRuns {
  /** A batch's runs are in the order of its input, whichever shards made them. */
  files: string[];
  /** A line for each shard that is missing or did not finish, and for each case that has no run. */
  missing: string[];
}

/** The run files that paths name: themselves, or those in them. */
export async function findRuns(paths: string[]): Promise<FoundRuns> {
  const folders = new Set(paths.filter((path) => statSync(path, { throwIfNoEntry: false })?.isDirectory()));
  const inside = [...folders].flatMap((folder) => filesIn(folder, `**/*{${RUN_EXTENSION},.log}`));
  const batches = new Set(inside.filter((file) => basename(file).startsWith('shard-')).map(dirname));
  const logs = (await Promise.all([...batches].map(readShardLogs))).flat();

  const unlisted = new Set(inside.filter((file) => !file.endsWith('.log')));
  const files = paths.filter((path) => !folders.has(path));
  const missing = describeMissing(logs);
  const entries = logs.flatMap(({ folder, entries }) =>
    entries.flatMap((entry) => ('item' in entry ? { folder, ...entry } : [])),
  );
  const listed = new Set<string>();
  for (const entry of entries.sort((a, b) => a.item - b.item)) {
    const file = 'file' in entry ? join(entry.folder, basename(entry.file)) : undefined;
    if (file && unlisted.has(file)) listed.add(file);
    else missing.push('error' in entry ? entry.error : `${file} is gone`);
  }

  const all = [...files, ...new Set([...listed, ...unlisted])];
  if (all.length === 0)
    throw new InputError([`${paths.join(', ')}: holds no ${RUN_EXTENSION} file`, ...missing].join('; '));
  return { files: all, missing };
}
