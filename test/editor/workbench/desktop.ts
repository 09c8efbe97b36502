// Desktop VS Code, downloaded into .vscode-test/.
import { downloadAndUnzipVSCode, runTests, runVSCodeCommand, TestRunFailedError } from '@vscode/test-electron';
import { _electron } from 'playwright-core';
import { ROOT, type LaunchOptions, type Profile } from './profile';

const version = process.env.CODE_VERSION ?? 'stable';

export async function openWindow(options: LaunchOptions, profile: Profile) {
  if (options.vsix) await runVSCodeCommand([...profile.folderArgs, '--install-extension', options.vsix], { version });
  const app = await _electron.launch({
    executablePath: await downloadAndUnzipVSCode(version),
    env: profile.env,
    args: [
      ...['--no-sandbox', '--disable-updates', '--skip-welcome', '--skip-release-notes'],
      ...profile.folderArgs,
      ...profile.trustArgs,
      ...(options.vsix ? [] : [`--extensionDevelopmentPath=${ROOT}`]),
      options.folder,
    ],
  });
  return { page: await app.firstWindow(), close: () => app.close() };
}

export async function runInHost(extensionTestsPath: string, options: LaunchOptions, profile: Profile) {
  await runTests({
    version,
    extensionDevelopmentPath: ROOT,
    extensionTestsPath,
    extensionTestsEnv: options.env,
    launchArgs: [options.folder, ...profile.folderArgs],
  }).catch((error) => {
    // Failed tests are counted from the result file.
    if (!(error instanceof TestRunFailedError)) throw error;
  });
}
