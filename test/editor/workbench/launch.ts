import { cpSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LIMIT_MS } from '../until';
import * as codeServer from './code-server';
import * as desktop from './desktop';
import { createProfile, ROOT, type LaunchOptions } from './profile';
import { Workbench } from './workbench';

const vscode = process.env.CODE_SERVER_PREFIX ? codeServer : desktop;

// An interrupted run must still reach the 'exit' handlers that end the server.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));

function removeAtExit(folder: string) {
  process.once('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
}

/** A scratch copy of samples/, to open as a workspace. */
export function sampleWorkspace() {
  const parent = realpathSync(mkdtempSync(join(tmpdir(), 'workspace-')));
  removeAtExit(parent);
  const folder = join(parent, 'captions');
  cpSync(join(ROOT, 'samples'), folder, { recursive: true });
  return folder;
}

/** Opens a folder in a real workbench with a fresh profile. The caller closes it. */
export async function launch(options: LaunchOptions) {
  const profile = createProfile(options);
  removeAtExit(profile.home);
  const { page, close } = await vscode.openWindow(options, profile);
  page.setDefaultTimeout(LIMIT_MS);
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await page.setViewportSize({ width: 1440, height: 860 });
  return new Workbench(page, profile, close).ready();
}

/** Calls a module's `run()` inside the extension host. */
export async function runInHost(module: string, options: LaunchOptions) {
  const profile = createProfile(options);
  removeAtExit(profile.home);
  await vscode.runInHost(module, options, profile);
}
