import { writeFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { runMocha } from '../mocha';

/** VS Code calls this inside the extension host. */
export async function run() {
  const totals = await runMocha(
    globSync('*.test.js', { cwd: __dirname, absolute: true }).sort(),
    process.env.TEST_PATTERN,
  );
  writeFileSync(process.env.TEST_RESULT_FILE!, JSON.stringify(totals));
}
