import { statSync } from 'node:fs';
import { InputError, messageOf } from '../../core/errors';
import { LIMITS } from '../../core/limits';
import { readBytes } from '../../engine/input/files';
import { instancesIn, readCoco } from './coco';
import type { Dataset, DatasetOptions } from './dataset';
import { readJsonLines } from './json-lines';

/** POPE's files end in .json too, so the content decides. */
function isCoco(path: string): boolean {
  return /\.json$/i.test(path) && readBytes(path, LIMITS.annotationBytes).includes('"annotations"');
}

/** A COCO folder or instances file, a POPE file, or the user's own JSON Lines. */
export async function readDataset(path: string, options: DatasetOptions): Promise<Dataset> {
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const dataset =
    isFolder || isCoco(path)
      ? readCoco(isFolder ? instancesIn(path) : path, options)
      : await readJsonLines(path, options);
  if (dataset.examples.length > 0) return dataset;
  if (dataset.imagesNotFound > 0)
    throw new InputError(
      `${path}: none of its ${dataset.imagesNotFound} images was found; name their folder with --images`,
    );
  throw new InputError(
    dataset.problems.length > 0 ? messageOf(dataset.problems[0]) : `${path}: has no labelled images`,
  );
}
