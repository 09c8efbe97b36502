// Times the installed extension: activation as VS Code reports it, opening a run, and how soon Cancel acts.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeRun } from '../src/core/run/file';
import { launch, sampleWorkspace } from '../test/editor/workbench/launch';
import { VSIX } from '../test/editor/workbench/profile';
import type { Workbench } from '../test/editor/workbench/workbench';
import { syntheticImage, syntheticRun } from '../test/synthetic-run';

async function time(label: string, action: () => Promise<unknown>) {
  const start = performance.now();
  await action();
  console.log(`${label}: ${Math.round(performance.now() - start)} ms`);
}

async function measure(bench: Workbench, folder: string) {
  await bench.openFile('describe.prompty');
  await bench.lens('Run').waitFor();
  // VS Code's figure includes the loading of the extensions that start at the same moment.
  await bench.command('Developer: Show Running Extensions');
  const row = bench.page.locator('.runtime-extensions-editor .extension', { hasText: 'Patchlight' });
  console.log(await row.locator('.activation-time').innerText());

  for (const name of ['small', 'large']) {
    await bench.closeAll();
    await time(`Opening a ${name} run`, async () => {
      await bench.row(`${name}.patchlight`).click();
      await bench.inspector.selection.waitFor();
    });
  }

  writeFileSync(join(folder, 'slow.prompty'), 'user:\n![](rocket.jpg)\nDescribe this image.\n');
  await bench.closeAll();
  await bench.openFile('slow.prompty');
  await bench.lens('Run').click();
  await bench.inspector.text(/tile 2/).waitFor();
  await time('Cancel, during the image', async () => {
    await bench.inspector.button('Cancel').click();
    await bench.inspector.text('Cancelled').waitFor();
  });
}

async function main() {
  const folder = sampleWorkspace();
  const large = { answer: ' cup'.repeat(512), layers: 32, images: [syntheticImage({ grid: { rows: 32, cols: 32 } })] };
  writeFileSync(join(folder, 'small.patchlight'), writeRun(syntheticRun()));
  writeFileSync(join(folder, 'large.patchlight'), writeRun(syntheticRun(large)));
  const bench = await launch({ folder, vsix: VSIX });
  await measure(bench, folder).finally(bench.close);
}

void main();
