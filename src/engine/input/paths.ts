import { basename, isAbsolute, join, parse, relative, resolve, sep } from 'node:path';
import { glob, globSync, isDynamicPattern } from 'tinyglobby';
import { InputError } from '../../core/errors';
import { isImageName } from '../../core/prompt/images';

/** A path as it is shown and stored: from `root`, with forward slashes, and never absolute. */
export function relativePath(root: string, path: string): string {
  const way = relative(root, path);
  return isAbsolute(way) ? basename(path) : way.replaceAll(sep, '/'); // Absolute if on another drive.
}

/** Resolves a path that a stranger's file names. Merely looking at a network share sends it Windows credentials. */
export function localPath(folder: string, name: string): string {
  const path = resolve(folder, name);
  if (path.startsWith('\\\\') && parse(path).root !== parse(folder).root)
    throw new InputError(`${name}: is on a network share; copy it beside the prompt`);
  return path;
}

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return !isAbsolute(way) && way.split(sep)[0] !== '..';
}

/** A backslash separates folders, as on Windows, unless it escapes a bracket. */
const withSlashes = (pattern: string) => pattern.replace(/\\(?![()[\]{}])/g, '/');

export const isPattern = (name: string) => name.length < 4096 && isDynamicPattern(withSlashes(name));

const GLOB_OPTIONS = { caseSensitiveMatch: false, expandDirectories: false, ignore: '**/node_modules/**' };

/** The files that match a pattern, in any letter case, without hidden ones. The order is the same on every machine. */
export function filesIn(folder: string, pattern: string): string[] {
  return inNaturalOrder(folder, globSync(withSlashes(pattern), { ...GLOB_OPTIONS, cwd: folder }));
}

/** The images that match a pattern. It does not block, as a pattern may be half typed and cover a whole disk. */
export async function imagesIn(folder: string, pattern: string, signal?: AbortSignal): Promise<string[]> {
  const names = await glob(withSlashes(pattern), { ...GLOB_OPTIONS, cwd: folder, signal });
  signal?.throwIfAborted();
  return inNaturalOrder(folder, names.filter(isImageName));
}

function inNaturalOrder(folder: string, names: string[]): string[] {
  return names
    .map((name) => ({ name, key: `${name.replace(/\d+/g, (digits) => digits.padStart(20, '0'))}\0${name}` }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ name }) => (isAbsolute(name) ? name : join(folder, name)));
}
