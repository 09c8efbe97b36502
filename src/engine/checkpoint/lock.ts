import { setTimeout as sleep } from 'node:timers/promises';
import { lock } from 'proper-lockfile';

/** Runs `task` while no other process holds `path`. A killed holder's lock lapses after ten seconds. */
export async function withLock<T>(path: string, signal: AbortSignal | undefined, task: () => Promise<T>): Promise<T> {
  for (;;) {
    signal?.throwIfAborted();
    // A machine that slept may find its lock taken over. By default that would be an uncaught exception.
    const release = await lock(path, { realpath: false, onCompromised: () => {} }).catch((error: unknown) => {
      if ((error as NodeJS.ErrnoException).code !== 'ELOCKED') throw error;
    });
    if (release) return task().finally(() => release().catch(() => {}));
    await sleep(100);
  }
}
