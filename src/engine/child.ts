import { fork } from 'node:child_process';
import { join } from 'node:path';
import { createBirpc, type BirpcReturn } from 'birpc';
import type { Child, Parent } from './protocol';

export interface ChildOptions {
  /** The child's built entry, if it does not lie beside the caller's bundle. */
  entry?: string;
  /** A `node` to run the child with, in place of this process's executable. */
  nodePath?: string;
  /** In place of one for each core. */
  threads?: number;
}

export interface ChildHandle {
  remote: BirpcReturn<Child, Parent>;
  /** Settles when the process is gone, by which time every open call has been rejected. */
  ended: Promise<void>;
  stop(): void;
}

/** How long a child that was told to stop may go on with its step. */
const GRACE_MS = 2000;
const KEPT_OUTPUT = 2000;

function describeEnd(code: number | null, signal: string | null, output: string): string {
  if (signal === 'SIGKILL') return 'it was killed, perhaps for want of memory';
  const lines = output.trim().split('\n');
  const cause = lines.findLast((line) => /error|fatal/i.test(line)) ?? lines.at(-1);
  return [signal ?? `exit code ${code}`, cause?.trim()].filter(Boolean).join(': ');
}

export function startChild({ entry, nodePath, threads }: ChildOptions, parent: Parent): ChildHandle {
  const child = fork(entry ?? join(__dirname, 'engine.cjs'), {
    execPath: nodePath,
    execArgv: [],
    // Huge pages, on Linux, make reading the weights about a tenth faster.
    env: {
      GLIBC_TUNABLES: 'glibc.malloc.hugetlb=1',
      ...process.env,
      ...(threads && { PATCHLIGHT_THREADS: String(threads) }),
      ORT_DISABLE_TELEMETRY: '1',
      ELECTRON_RUN_AS_NODE: '1',
    },
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  let output = '';
  child.stderr?.setEncoding('utf8').on('data', (text: string) => (output = (output + text).slice(-KEPT_OUTPUT)));

  const remote = createBirpc<Child, Parent>(parent, {
    // A failed send means that the child has ended, which is reported below.
    post: (message: object) => child.send(message, () => {}),
    on: (listener) => child.on('message', listener),
    eventNames: ['cancel'],
    timeout: -1,
  });
  const ended = new Promise<string>((resolve) => {
    child.on('error', (error) => resolve(`it could not start (${error.message})`));
    child.on('exit', (code, signal) => resolve(describeEnd(code, signal, output)));
  }).then((cause) => remote.$close(new Error(`The engine stopped: ${cause}. Run again to restart it.`)));

  return {
    remote,
    ended,
    stop() {
      if (child.connected) child.disconnect();
      const timer = setTimeout(() => child.kill('SIGKILL'), GRACE_MS);
      void ended.then(() => clearTimeout(timer));
    },
  };
}
