import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { InputError } from '../../core/errors';
import { readText } from './files';
import { isInside } from './paths';

/**
 * Reads what a prompt in `folder` includes. A prompt may come from anyone and its text ends up in reports, so this
 * stays in the workspace, links resolved, and away from hidden files such as .env.
 */
export function includeFrom(folder: string, root: string): (path: string) => string {
  return (name) => {
    const own = realpathSync(folder);
    const workspace = realpathSync(root);
    // Running from / or from the home folder does not make all of it a workspace.
    const allowed = isInside(workspace, own) && !isInside(workspace, homedir()) ? workspace : own;
    const written = resolve(own, name.replaceAll('\\', '/'));
    const path = isInside(allowed, written) && existsSync(written) ? realpathSync(written) : written;
    if (isAbsolute(name) || !isInside(allowed, path)) throw new InputError(`${name}: is outside the workspace`);
    const steps = relative(own, path).split(sep);
    if (steps.some((step) => step !== '..' && step.startsWith('.')))
      throw new InputError(`${name}: hidden files are not read`);
    return readText(path, name);
  };
}
