import { setTimeout } from 'node:timers/promises';

/** How long any wait may take. */
export const LIMIT_MS = Number(process.env.TEST_LIMIT_MS ?? 90_000);

/** Polls until `read` gives something truthy, and returns it. */
export async function until<T>(read: () => T | Promise<T>): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + LIMIT_MS; Date.now() < deadline; await setTimeout(100)) {
    const value = await read();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${read}`);
}
