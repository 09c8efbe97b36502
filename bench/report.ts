// Times `patchlight report` over 2,000 copies of some runs, and opening the HTML in Chromium.
// Run `npm run build`, then `npx tsx bench/report.ts RUN...`.
import { execFileSync } from 'node:child_process';
import { copyFileSync, linkSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { range } from '../src/core/math';
import { launchBrowser } from '../test/webview/harness';

const RUNS = 2000;

async function main(originals: string[], folder: string) {
  const file = (index: number) => join(folder, `${index}.patchlight`);
  originals.forEach((original, index) => copyFileSync(original, file(index)));
  for (const index of range(RUNS).slice(originals.length)) linkSync(file(index % originals.length), file(index));

  const out = join(folder, 'report.html');
  let start = performance.now();
  execFileSync(process.execPath, ['dist/cli.cjs', 'report', folder, '--out', out], { stdio: 'pipe' });
  console.log(
    `Built in ${((performance.now() - start) / 1000).toFixed(1)} s: ${(statSync(out).size / 1e6).toFixed(1)} MB`,
  );

  const browser = await launchBrowser();
  const page = await browser.newPage();
  start = performance.now();
  await page.goto(pathToFileURL(out).href);
  await page.locator('.card').first().waitFor();
  console.log(`Opened in ${Math.round(performance.now() - start)} ms`);
  await browser.close();
}

const originals = process.argv.slice(2);
if (originals.length === 0) throw new Error('Name one or more .patchlight files.');
const folder = mkdtempSync(join(tmpdir(), 'report-'));
void main(originals, folder).finally(() => rmSync(folder, { recursive: true }));
