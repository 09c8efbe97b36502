import { execFileSync } from 'node:child_process';
import { basename, join } from 'node:path';
import { launch, sampleWorkspace } from '../workbench/launch';
import { ROOT, VSIX, type LaunchOptions } from '../workbench/profile';
import type { Workbench } from '../workbench/workbench';

/** One workbench with the VSIX installed, for the tests of a suite. A failed test leaves a picture in out/failures. */
export function installed(prepare: (folder: string) => Partial<LaunchOptions> | void = () => {}) {
  const session = {} as { bench: Workbench; file: (name: string) => string };
  before(async () => {
    const folder = sampleWorkspace();
    session.file = (name) => join(folder, name);
    session.bench = await launch({ folder, vsix: VSIX, ...prepare(folder) });
  });
  afterEach(async function () {
    const { state, title } = this.currentTest!;
    if (state !== 'failed') return;
    await session.bench.page.screenshot({ path: join(ROOT, 'out', 'failures', `${title.replace(/\W+/g, '-')}.png`) });
    await session.bench.page.keyboard.press('Escape');
  });
  after(() => session.bench?.close());
  return session;
}

/** The ids of the engines that this workbench started, known by the folder that it installed the extension into. */
export function engineProcesses({ profile }: Workbench): number[] {
  const windows = 'Get-CimInstance Win32_Process | ForEach-Object { "$($_.ProcessId) $($_.CommandLine)" }';
  const [program, ...args] = process.platform === 'win32' ? ['powershell', windows] : ['ps', '-Aww', '-o', 'pid,args'];
  return execFileSync(program, args, { encoding: 'utf8' })
    .split('\n')
    .filter((line) => line.includes(basename(profile.home)) && line.includes('engine.cjs'))
    .map((line) => parseInt(line));
}
