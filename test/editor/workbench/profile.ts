import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { name, version } from '../../../package.json';

export const ROOT = resolve(__dirname, '../../..');

/** What `npm run package` makes on this machine. */
export const VSIX = join(ROOT, `${name}-${process.platform}-${process.arch}-${version}.vsix`);

const QUIET_SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.enableExperiments': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'chat.disableAIFeatures': true,
  'telemetry.telemetryLevel': 'off',
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'remote.autoForwardPorts': false,
  'git.enabled': false,
  'editor.minimap.enabled': false,
  'editor.cursorBlinking': 'solid',
  'workbench.reduceMotion': 'on',
  'testing.automaticallyOpenTestResults': 'neverOpen',
  'files.autoSave': 'off',
  'security.workspace.trust.startupPrompt': 'never',
  // The desktop's native dialogs and menus cannot be clicked from a page.
  'files.simpleDialog.enable': true,
  'window.dialogStyle': 'custom',
  'window.menuStyle': 'custom',
  'window.titleBarStyle': 'custom',
};

export interface LaunchOptions {
  /** The workspace. */
  folder: string;
  /** A package to install. Without it, the extension runs from the checkout's dist/. */
  vsix?: string;
  settings?: Record<string, unknown>;
  env?: Record<string, string>;
  /** Opens the folder in Restricted Mode. */
  untrusted?: boolean;
}

/** A fresh user's folders, and the arguments and environment that start either kind of VS Code on them. */
export function createProfile(options: LaunchOptions) {
  const home = mkdtempSync(join(tmpdir(), 'vscode-'));
  const settingsFile = join(home, 'data/User/settings.json');
  mkdirSync(join(home, 'data/User'), { recursive: true });
  writeFileSync(settingsFile, JSON.stringify({ ...QUIET_SETTINGS, ...options.settings }));
  // Inherited from an editor's terminal, these would hand the folder to that editor.
  const inherited = Object.entries(process.env).filter(([name]) => !/^(VSCODE_|ELECTRON_|PORT$)/.test(name));
  return {
    home,
    settingsFile,
    folderArgs: ['--user-data-dir', join(home, 'data'), '--extensions-dir', join(home, 'extensions')],
    trustArgs: options.untrusted ? [] : ['--disable-workspace-trust'],
    env: { ...Object.fromEntries(inherited), ORT_DISABLE_TELEMETRY: '1', ...options.env } as Record<string, string>,
  };
}

export type Profile = ReturnType<typeof createProfile>;
