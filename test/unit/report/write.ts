import { FORMATS, type FormatName } from '../../../src/core/report/formats';
import type { Report } from '../../../src/core/report/report';
import type { Run } from '../../../src/core/run/run';

export async function write(format: FormatName, runs: Run[], rest: Partial<Report> = {}): Promise<string> {
  const reported = runs.map((run) => ({ summary: run, loadSummary: () => run, load: () => run }));
  let text = '';
  for await (const piece of FORMATS[format].write({ runs: reported, missing: [], script: () => '', ...rest }))
    text += piece;
  return text;
}
