import { basename, isAbsolute, join, relative, sep } from 'node:path';
import { globSync } from 'tinyglobby';

/** A path as it is shown and stored: from `root`, with forward slashes, and never absolute. */
export function relativePath(root: string, path: string): string {
  const way = relative(root, path);
  return isAbsolute(way) ? basename(path) : way.replaceAll(sep, '/'); // Absolute if on another drive.
}

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return !isAbsolute(way) && way.split(sep)[0] !== '..';
}

const padNumbers = (name: string) => name.replace(/\d+/g, (digits) => digits.padStart(20, '0'));

/** The files that match a pattern, in any letter case, without hidden ones. The order is the same on every machine. */
export function filesIn(folder: string, pattern: string): string[] {
  const options = { cwd: folder, caseSensitiveMatch: false, expandDirectories: false, ignore: '**/node_modules/**' };
  return globSync(pattern, options)
    .map((name) => ({ name, key: `${padNumbers(name)}\0${name}` }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ name }) => join(folder, name));
}
