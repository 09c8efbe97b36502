import { createHash } from 'node:crypto';

/** In hexadecimal, of the parts one after another. */
export function sha256(...parts: (string | Uint8Array)[]): string {
  return parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest('hex');
}
