// Makes the sample run, and the pictures of the docs and the walkthrough, from the installed VSIX and the real model.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { launch, sampleWorkspace } from '../test/editor/workbench/launch';
import { ROOT, VSIX } from '../test/editor/workbench/profile';
import type { Workbench } from '../test/editor/workbench/workbench';

const SAMPLE = 'media/sample.prompty';
const CAPTION = readFileSync(join(ROOT, SAMPLE), 'utf8').replace('../samples/', './');

const SETTINGS = {
  'workbench.colorTheme': 'Light Modern',
  'workbench.layoutControl.enabled': false,
  'breadcrumbs.enabled': false,
  'editor.wordWrap': 'on',
  'editor.fontSize': 13,
  'editor.lightbulb.enabled': 'off',
};

function makeSampleRun() {
  const args = ['run', SAMPLE, '--out', 'media/sample.patchlight'];
  execFileSync(process.execPath, ['dist/cli.cjs', ...args], { cwd: ROOT, stdio: 'inherit' });
}

/** `pose` restores what changing the theme undoes. */
async function shoot(bench: Workbench, name: string, pose = () => bench.page.mouse.move(0, 0)) {
  for (const theme of ['dark', 'light'] as const) {
    await bench.setTheme(theme);
    await pose();
    await bench.page.waitForTimeout(2000);
    await bench.page.screenshot({ path: join(ROOT, 'docs', 'images', `${name}-${theme}.png`) });
  }
}

/** Gives the inspector most of the window. */
async function widenInspector({ page }: Workbench) {
  const group = (await page.locator('.editor-group-container').first().boundingBox())!;
  await page.mouse.move(group.x + group.width, group.y + 300);
  await page.mouse.down();
  await page.mouse.move(group.x + 440, group.y + 300, { steps: 3 });
  await page.mouse.up();
}

async function play(bench: Workbench, folder: string) {
  await bench.openFile('caption.prompty');
  await bench.command('View: Close Primary Side Bar');
  await bench.lens('Run').click();
  await bench.lens('doubtful').waitFor({ timeout: 600_000 });
  await widenInspector(bench);
  await shoot(bench, 'inspector');

  await bench.inspector.word('spoon').click();
  await shoot(bench, 'editor', async () => {
    await bench.page.mouse.move(0, 0);
    await bench.page.locator('.squiggly-warning').last().hover({ force: true });
    await bench.page.locator('.monaco-hover', { hasText: 'may not be' }).waitFor();
  });

  const edited = CAPTION.replace(/Write a caption[^]*/, 'Name what is on the table, in one sentence.\n');
  writeFileSync(join(folder, 'caption.prompty'), edited);
  await bench.lens('Stale').waitFor();
  await bench.lens('Compare').click();
  await bench.inspector.button('Score the earlier answer').click();
  await bench.webview.getByRole('region', { name: 'Token by token' }).waitFor();
  await shoot(bench, 'compare');

  await bench.closeAll();
  const regressions = join(folder, 'regressions.prompty');
  writeFileSync(regressions, readFileSync(regressions, 'utf8').replace('mentions: [cup]', 'mentions: [cup, spoon]'));
  await bench.openFile('regressions.prompty');
  // VS Code does not ask for lenses once the editor has lost the focus.
  await bench.lens('Test').waitFor();
  await bench.command('Testing: Focus on Test Explorer View');
  await bench.lens('Test').click();
  await bench.page
    .locator('.sidebar .result-summary', { hasText: '/4' })
    .locator('.codicon-testing-failed-icon, .codicon-testing-passed-icon')
    .waitFor({ timeout: 600_000 });
  await bench.row('regressions.prompty').locator('.monaco-tl-twistie').click();
  await bench.page.locator('.test-error-content-widget').first().click();
  await shoot(bench, 'tests');
}

async function main() {
  makeSampleRun();
  const folder = sampleWorkspace();
  writeFileSync(join(folder, 'caption.prompty'), CAPTION);
  const bench = await launch({ folder, vsix: VSIX, settings: SETTINGS });
  try {
    await play(bench, folder);
  } catch (error) {
    await bench.page.screenshot({ path: join(ROOT, 'out', 'failures', 'pictures.png') });
    throw error;
  } finally {
    await bench.close();
  }
}

void main();
