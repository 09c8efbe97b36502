// What `patchlight test` and Test Explorer share.
import { basename } from 'node:path';
import { InputError, messageOf } from '../../core/errors';
import { checkExpectations, type Failure } from '../../core/run/expectations';
import type { RunSummary } from '../../core/run/run';
import { readPrompt, type Case } from '../input/cases';
import { casesOf, isFolder, listed, openInput, type Input, type InputOptions } from '../input/inputs';
import { filesIn } from '../input/paths';

export interface Verdict {
  /** `errored` means that the case could not run, which is never a pass. */
  status: 'passed' | 'failed' | 'errored';
  failures: Failure[];
  error?: string;
}

/** Judges a case by its run, or by what was thrown in place of one. */
export function judge({ expect = {} }: Case, { run, error }: { run?: RunSummary; error?: unknown }): Verdict {
  if (!run) return { status: 'errored', failures: [], error: messageOf(error) };
  const failures = checkExpectations(run, expect);
  return { status: failures.length > 0 ? 'failed' : 'passed', failures };
}

/** Where a search for tests looks. Of these files, those with `hasTests` count. */
const TEST_FILES = '**/*.{prompty,prompt}';

/** A file's cases, or those of every file with tests in a folder. */
export async function findTests(path: string, options: InputOptions): Promise<Input> {
  if (!isFolder(path)) return openInput(path, options);
  const cases: Case[][] = [];
  for (const file of filesIn(path, TEST_FILES)) {
    if (/^_.*\.prompt$/.test(basename(file))) continue; // A dotprompt partial.
    const prompt = await readPrompt(file, options);
    if (prompt.hasTests) cases.push(casesOf(prompt, file));
  }
  if (cases.length === 0) throw new InputError(`${path}: holds no prompt file with cases or expectations`);
  return listed(cases.flat());
}
