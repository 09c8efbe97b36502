import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';

export const CLI = resolve('dist/cli.cjs');

/** Runs the built command line. */
export async function patchlight(args: string[], cwd = '.', env = {}) {
  const child = spawn(process.execPath, [CLI, ...args], { cwd, env: { ...process.env, FORCE_COLOR: '0', ...env } });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  const [code] = await once(child, 'close');
  const lines = () => output.stdout.split('\n').filter(Boolean);
  return { code, ...output, json: () => lines().map((line) => JSON.parse(line)) };
}

/** Exit 2, no results, and one line that matches. */
export function assertRefused({ code, stdout, stderr }, message: RegExp) {
  assert.match(stderr, /^error: [^\n]*\n$/);
  assert.match(stderr, message);
  assert.deepEqual([code, stdout], [2, '']);
}
