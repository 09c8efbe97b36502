// Each shard keeps a log beside its results, so that a merge knows their order and what is not there.
import { appendFile, mkdir, readdir, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { readLines, writeError } from '../input/files';
import type { Shard } from './shard';

const LOG_NAME = /^shard-(\d{1,6})-of-(\d{1,6})\.log$/;

const entrySchema = z.union([
  z.object({ item: z.int(), file: z.string() }),
  z.object({ item: z.int(), error: z.string() }),
  z.object({ finished: z.literal(true) }),
]);
export type LogEntry = z.infer<typeof entrySchema>;

/** Starts the shard's log afresh, and returns the function that adds to it. End with `{ finished: true }`. */
export async function startShardLog(folder: string, { index, count }: Shard) {
  const path = join(folder, `shard-${index}-of-${count}.log`);
  const fail = (error: unknown) => {
    throw writeError(path, error);
  };
  await mkdir(folder, { recursive: true }).catch(fail);
  await writeFile(path, `${JSON.stringify({ version: 1 })}\n`).catch(fail);
  return (entry: LogEntry) => appendFile(path, `${JSON.stringify(entry)}\n`).catch(fail);
}

export interface ShardLog extends Shard {
  folder: string;
  entries: LogEntry[];
}

/** A folder that was split in several ways over time is judged by the latest. */
export async function readShardLogs(folder: string): Promise<ShardLog[]> {
  const logs: (ShardLog & { time: number })[] = [];
  for (const name of await readdir(folder)) {
    const [, index, count] = LOG_NAME.exec(name)?.map(Number) ?? [];
    const path = join(folder, name);
    if (count) logs.push({ folder, index, count, entries: await readEntries(path), time: (await stat(path)).mtimeMs });
  }
  logs.sort((a, b) => b.time - a.time);
  return logs.filter(({ count }) => count === logs[0].count);
}

async function readEntries(path: string): Promise<LogEntry[]> {
  const entries = [];
  for await (const { text } of readLines(path)) {
    try {
      entries.push(entrySchema.parse(JSON.parse(text())));
    } catch {
      // The header, or a line that a kill cut short.
    }
  }
  return entries;
}

/** A line for each shard of these folders that is missing or did not finish. */
export async function missingShards(folders: string[]): Promise<string[]> {
  return describeMissing((await Promise.all(folders.map(readShardLogs))).flat());
}

export function describeMissing(logs: ShardLog[]): string[] {
  const name = ({ index, count }: Shard) => (count === 1 ? 'the batch' : `shard ${index}/${count}`);
  const unfinished = logs.filter(({ entries }) => !entries.some((entry) => 'finished' in entry));
  const lines = unfinished.map((log) => `${name(log)} in ${log.folder} did not finish`);
  const present = new Set(logs.map(name));
  for (const count of new Set(logs.map(({ count }) => count))) {
    for (let index = 0; index < count; index++)
      if (!present.has(name({ index, count }))) lines.push(`${name({ index, count })} is missing`);
  }
  return lines;
}
