import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';

function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    return ''; // The process has ended, or this is not Linux.
  }
}

const childrenOf = (pid: number) => readProc(`${pid}/task/${pid}/children`).split(' ').filter(Boolean).map(Number);
const treeOf = (pid: number): number[] => [pid, ...childrenOf(pid).flatMap(treeOf)];

/** Runs a command. `peakMb` adds up the peak resident memory of it and its children, and is 0 outside Linux. */
export async function measure(command: string, args: string[]) {
  const start = performance.now();
  const child = spawn(command, args);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  const peaks = new Map<number, number>();
  const timer = setInterval(() => {
    for (const pid of treeOf(child.pid)) {
      const kilobytes = /VmHWM:\s*(\d+)/.exec(readProc(`${pid}/status`))?.[1];
      if (kilobytes) peaks.set(pid, Number(kilobytes) / 1024);
    }
  }, 50);
  const [code] = await once(child, 'close').finally(() => clearInterval(timer));
  if (code !== 0) throw new Error(`${command} failed:\n${output.stderr.slice(-2000)}`);
  return {
    seconds: (performance.now() - start) / 1000,
    peakMb: [...peaks.values()].reduce((total, peak) => total + peak, 0),
    lines: output.stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  };
}

export const patchlight = (args: string[]) => measure(process.execPath, ['dist/cli.cjs', 'run', '--json', ...args]);

/** Needs bench/pytorch/requirements.txt in the Python that PYTHON names. */
export const peer = (args: string[]) => measure(process.env.PYTHON ?? 'python3', ['bench/pytorch/peer.py', ...args]);

/** Prints rows as a Markdown table, with three significant digits. */
export function printTable(title: string, rows: Record<string, string | number | undefined>[]): void {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const cell = (value) =>
    typeof value === 'number' && value < 1000
      ? Number(value.toPrecision(3))
      : typeof value === 'number'
        ? Math.round(value)
        : value;
  const lines = [
    columns,
    columns.map(() => '---'),
    ...rows.map((row) => columns.map((column) => cell(row[column]) ?? '')),
  ];
  console.log(`\n${title}\n\n${lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}`);
}
