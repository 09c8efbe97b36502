// The user's verdicts on findings, in a JSON Lines file that `patchlight collect` reads.
import { existsSync, readFileSync } from 'node:fs';
import { appendFile, mkdir } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import * as vscode from 'vscode';
import { labelLine } from '../../core/detect/labels';
import { InputError } from '../../core/errors';
import type { Mention } from '../../core/run/run';
import { writeError } from '../../engine/input/files';
import { isInside, relativePath } from '../../engine/input/paths';
import { asText } from '../messages';
import { configuration } from '../workspace';
import type { Result } from './jobs';
import { copyName, imageFiles } from './originals';

interface Row {
  image: string | string[];
  answer: string;
  present?: string[];
  absent?: string[];
}

const labelsFile = (root: string) => resolve(root, configuration(root).get('labelsFile', ''));

const isAllowed = (file: string, root: string) => isInside(root, file) && /\.jsonl$/i.test(file);

const textOf = (file: string) => (existsSync(file) ? readFileSync(file, 'utf8') : '');

export async function addLabel(result: Result, mention: Mention, present: boolean): Promise<void> {
  const { root } = result.origin;
  const file = labelsFile(root);
  if (!isAllowed(file, root)) throw new InputError('patchlight.labelsFile must name a .jsonl file in the workspace.');
  const images = await imageFiles(result, file.replace(/\.jsonl$/i, '-images'));
  const paths = images.map((image) => relativePath(dirname(file), image));
  const line = labelLine(result.run, mention, present, paths.length === 1 ? paths[0] : paths);
  try {
    await mkdir(dirname(file), { recursive: true });
    // An editor may have saved the file without its last line end.
    await appendFile(file, /[^\n]$/.test(textOf(file)) ? `\n${line}` : line);
  } catch (error) {
    throw writeError(file, error);
  }
  vscode.window.setStatusBarMessage(`$(check) Label saved to ${asText(relativePath(root, file))}`, 4000);
}

/** Whether each object of this answer, on these images, was said to be there. The last word wins. */
export function readLabels({ run, origin: { root } }: Result): Record<string, boolean> {
  const file = labelsFile(root);
  if (!vscode.workspace.isTrusted || !isAllowed(file, root)) return {};
  const isOurs = (path: string, i: number) =>
    resolve(dirname(file), path) === resolve(root, run.images[i].source) ||
    path.includes(copyName(run.images[i].sha256));

  const labels = new Map<string, boolean>();
  for (const line of textOf(file).split('\n')) {
    try {
      const { image, answer, present = [], absent = [] } = JSON.parse(line.trim()) as Row;
      if (answer !== run.answer || ![image].flat().every(isOurs)) continue;
      for (const object of present) labels.set(object, true);
      for (const object of absent) labels.set(object, false);
    } catch {
      // `collect` names a bad line. Here it only means one label less.
    }
  }
  return Object.fromEntries(labels);
}
