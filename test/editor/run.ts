// Runs the tests inside the extension host, then those that click through the installed VSIX.
// Usage: run.ts [host|clicked] [PATTERN]
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { globSync } from 'tinyglobby';
import { runMocha, type Totals } from './mocha';
import { runInHost, sampleWorkspace } from './workbench/launch';
import { ROOT } from './workbench/profile';

const [only, pattern = ''] = process.argv.slice(2);
const testsIn = (folder: string) => globSync('*.test.ts', { cwd: join(__dirname, folder), absolute: true }).sort();

async function host(): Promise<Totals> {
  const outdir = join(ROOT, 'out', 'host');
  const resultFile = join(outdir, 'result.json');
  rmSync(outdir, { recursive: true, force: true });
  const entryPoints = [join(__dirname, 'host', 'index.ts'), ...testsIn('host')];
  await build({ entryPoints, outdir, bundle: true, platform: 'node', packages: 'external' });
  const env = { TEST_RESULT_FILE: resultFile, TEST_PATTERN: pattern };
  await runInHost(join(outdir, 'index.js'), { folder: sampleWorkspace(), env });
  // A workbench reports success when its host has crashed, so only the totals count.
  if (!existsSync(resultFile)) throw new Error('The extension host ended before its tests did.');
  return JSON.parse(readFileSync(resultFile, 'utf8'));
}

const clicked = () => runMocha(testsIn('clicked'), pattern);

async function main() {
  let [passed, failed] = [0, 0];
  for (const suite of [host, clicked].filter(({ name }) => !only || name === only)) {
    try {
      const { passes, failures } = await suite();
      if (passes + failures === 0) throw new Error(`No ${suite.name} test ran.`);
      [passed, failed] = [passed + passes, failed + failures];
    } catch (error) {
      console.error(error);
      failed++;
    }
  }
  console.log(`${passed} passed, ${failed} failed`);
  process.exit(passed > 0 && failed === 0 ? 0 : 1);
}

void main();
