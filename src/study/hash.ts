import { createHash } from 'node:crypto';

/** 12 hexadecimal digits of the SHA-256. */
export function shortHash(...parts: (string | Uint8Array)[]): string {
  return parts
    .reduce((hash, part) => hash.update(part), createHash('sha256'))
    .digest('hex')
    .slice(0, 12);
}

export const seedOf = (text: string) => parseInt(shortHash(text).slice(0, 8), 16);
