import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { basename, extname, isAbsolute, join } from 'node:path';
import { Option, type Command } from 'commander';
import { InputError, messageOf } from '../core/errors';
import { FORMATS, type FormatName } from '../core/report/formats';
import type { ReportedRun } from '../core/report/report';
import { RUN_EXTENSION } from '../core/run/file';
import { findRuns } from '../engine/batch/find-runs';
import { loadRun, loadRunSummary } from '../engine/batch/run-files';
import { writeWhole } from '../engine/input/files';
import { clearStatus, exitWith, note, reportError } from './output';
import { ProgressBar } from './progress';

const NAMES = Object.keys(FORMATS) as FormatName[];

export function define(command: Command): void {
  command
    .argument('<runs...>', `${RUN_EXTENSION} files, or folders of them; the shards of a batch are merged`)
    .addOption(new Option('--format <format>', 'default: by the ending of --out, or else markdown').choices(NAMES))
    .option('--out <file>', 'write here, in place of standard output')
    .action(report);
}

async function report(paths: string[], { out, format = formatOf(out) }: { out?: string; format?: FormatName }) {
  if (out?.toLowerCase().endsWith(RUN_EXTENSION)) throw new InputError(`${out}: a report cannot be saved as a run`);
  const found = await findRuns(paths);
  const missing: string[] = [];
  const miss = (error: unknown) => {
    exitWith(reportError(error));
    // A report is for others to read, so it does not say where this machine keeps its files.
    missing.push(
      paths.filter(isAbsolute).reduce((line, path) => line.split(path).join(basename(path)), messageOf(error)),
    );
  };
  for (const line of found.missing) miss(new InputError(line));

  // With nothing to read, an earlier report is better left as it is.
  const runs = readRuns(found.files, miss);
  const first = await runs.next();
  if (first.done) return;

  const pieces = FORMATS[format].write({
    runs: (async function* () {
      yield first.value;
      yield* runs;
    })(),
    missing,
    script: () => readFileSync(join(__dirname, 'report.js'), 'utf8'),
    shrink: async (jpeg, edge) => (await import('../engine/image/shrink')).shrinkPreview(jpeg, edge),
  });
  if (out) {
    await writeWhole(out, pieces);
    return note(`Wrote ${out}`);
  }
  for await (const piece of pieces) {
    clearStatus();
    if (!process.stdout.write(piece)) await once(process.stdout, 'drain');
  }
}

function formatOf(out?: string): FormatName {
  if (!out) return 'markdown';
  const format = NAMES.find((name) => `.${FORMATS[name].extension}` === extname(out).toLowerCase());
  if (!format) throw new InputError(`${out}: its ending names no format; add --format ${NAMES.join('|')}`);
  return format;
}

/** A file that cannot be read goes to `miss`, and the rest go on. */
async function* readRuns(files: string[], miss: (error: unknown) => void): AsyncGenerator<ReportedRun> {
  const bar = new ProgressBar(files.length, 'runs');
  for (const file of files) {
    const loadSummary = () => loadRunSummary(file);
    const summary = await loadSummary().catch(miss);
    if (summary) yield { summary, loadSummary, load: () => loadRun(file) };
    bar.advance();
  }
  bar.stop();
}
