// Times the inspector in a real workbench: opening a saved run, and repainting after a key.
// Run `npm run build`, then `npx tsx bench/inspector.ts`.
import { join } from 'node:path';
import { range } from '../src/core/math';
import { saveRun } from '../src/engine/batch/run-files';
import { launch, sampleWorkspace } from '../test/editor/workbench/launch';
import type { Workbench } from '../test/editor/workbench/workbench';
import { syntheticImage, syntheticRun } from '../test/synthetic-run';

const SIZES = [
  { tokens: 128, layers: 30, side: 8 },
  { tokens: 512, layers: 32, side: 32 },
];
const OPENINGS = 3;
const STEPS = 30;

function summary(times: number[]): string {
  const sorted = times.toSorted((a, b) => a - b).map(Math.round);
  return `${sorted[sorted.length >> 1]} (worst ${sorted.at(-1)})`;
}

/** From the click on the file until its map is on the screen. */
async function open(workbench: Workbench, name: string): Promise<number> {
  await workbench.command('View: Close All Editors');
  await workbench.row(name).hover();
  const start = Date.now();
  await workbench.page.mouse.down();
  await workbench.page.mouse.up();
  await workbench.webview.locator('.picture .photo canvas').waitFor();
  const shown = await workbench.webview.locator('body').evaluate(async () => {
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return performance.timeOrigin + performance.getEntriesByName('run shown')[0].startTime;
  });
  return shown - start;
}

/** From each key until the frame that shows its effect has been painted. */
function repaint(workbench: Workbench, keys: string[]): Promise<number[]> {
  return workbench.webview.locator('.words').evaluate(async (answer, keys) => {
    const times: number[] = [];
    for (const key of keys) {
      await new Promise((resolve) => setTimeout(resolve, 60));
      const start = performance.now();
      answer.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      times.push(performance.now() - start);
    }
    return times;
  }, keys);
}

async function main() {
  const folder = sampleWorkspace();
  for (const { tokens, layers, side } of SIZES) {
    const answer = ' A cup and a basket stand there.'.repeat(tokens / 8);
    const images = [syntheticImage({ grid: { rows: side, cols: side } })];
    await saveRun(join(folder, `${tokens}.patchlight`), syntheticRun({ answer, layers, images }));
  }

  const workbench = await launch({ folder });
  try {
    await workbench.page.locator('.activitybar').getByLabel('Patchlight').first().waitFor();
    await open(workbench, `${SIZES[0].tokens}.patchlight`); // The extension activates.
    for (const { tokens, layers, side } of SIZES) {
      const openings: number[] = [];
      while (openings.length < OPENINGS) openings.push(await open(workbench, `${tokens}.patchlight`));
      const selections = await repaint(
        workbench,
        range(STEPS).map(() => 'ArrowRight'),
      );
      const steps = await repaint(
        workbench,
        range(STEPS).map((step) => (step % 20 < 10 ? 'ArrowUp' : 'ArrowDown')),
      );
      console.log(`${tokens} tokens, ${layers} layers, ${side} x ${side} patches, median ms:`);
      console.log(`  open ${summary(openings)}, select ${summary(selections)}, change layer ${summary(steps)}`);
    }
  } finally {
    await workbench.close();
  }
}

void main();
