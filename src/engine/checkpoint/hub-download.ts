import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import {
  appendFile,
  link,
  lstat,
  lutimes,
  mkdir,
  realpath,
  rename,
  rm,
  stat,
  symlink,
  truncate,
} from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { withLock } from './lock';
import { type HubClient, type HubFile, PassingFault } from './hub-client';

/** -1 for a file that is not there. */
export async function sizeOf(path: string): Promise<number> {
  return (await stat(path).catch(() => undefined))?.size ?? -1;
}

/** Where a file's bytes gather until they are whole and checked. */
export const partialPath = (repository: string, file: HubFile) =>
  join(repository, 'blobs', `${file.hash}.patchlight.incomplete`);

async function matchesHash(path: string, file: HubFile): Promise<boolean> {
  const hash = file.hash.length === 64 ? createHash('sha256') : createHash('sha1').update(`blob ${file.size}\0`);
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) hash.update(chunk as Buffer);
  return hash.digest('hex') === file.hash;
}

/** A blob that was written to after its link was made is hashed again, and removed if it has changed. */
export async function isIntact(pointer: string, file: HubFile): Promise<boolean> {
  if ((await sizeOf(pointer)) !== file.size) return false;
  if ((await stat(pointer)).mtimeMs <= (await lstat(pointer)).mtimeMs) return true;
  const intact = await matchesHash(pointer, file);
  // The cache may be read-only.
  if (intact) await lutimes(pointer, new Date(), new Date()).catch(() => {});
  else await rm(await realpath(pointer));
  return intact;
}

async function fill(hub: HubClient, commit: string, file: HubFile, partial: string, report: (done: number) => void) {
  await appendFile(partial, '');
  let done = await sizeOf(partial);
  const attempt = async () => {
    if (done < file.size) {
      const { offset, body } = await hub.read(commit, file.path, done);
      await truncate(partial, (done = offset));
      for await (const chunk of body) {
        await appendFile(partial, chunk);
        done += chunk.length;
        if (done > file.size) break;
        report(done);
      }
    }
    if (done < file.size) throw new PassingFault(`${file.path} was cut short`);
    if (await matchesHash(partial, file)) return;
    await truncate(partial, (done = 0));
    throw new PassingFault(`${file.path} arrived corrupt: its hash is not the published one`);
  };
  await hub.persist(attempt, () => done);
}

/** Puts a file where Python's `huggingface_hub` would: a blob named by its hash, and a link to it in the snapshot. */
export async function download(
  hub: HubClient,
  repository: string,
  commit: string,
  file: HubFile,
  report: (done: number) => void,
): Promise<void> {
  const blob = join(repository, 'blobs', file.hash);
  const pointer = join(repository, 'snapshots', commit, file.path);
  for (const path of [blob, pointer]) await mkdir(dirname(path), { recursive: true });
  await withLock(blob, hub.signal, async () => {
    if ((await sizeOf(blob)) !== file.size) {
      await fill(hub, commit, file, partialPath(repository, file), report);
      await rename(partialPath(repository, file), blob);
    }
    if ((await sizeOf(pointer)) === file.size) return;
    await rm(pointer, { force: true });
    // Windows allows symbolic links only in developer mode.
    await symlink(relative(dirname(pointer), blob), pointer).catch(() => link(blob, pointer));
  });
}
