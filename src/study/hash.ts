import { sha256 } from '../engine/hash';

/** 12 hexadecimal digits of the SHA-256. */
export const shortHash = (...parts: (string | Uint8Array)[]) => sha256(...parts).slice(0, 12);

export const seedOf = (text: string) => parseInt(shortHash(text).slice(0, 8), 16);
