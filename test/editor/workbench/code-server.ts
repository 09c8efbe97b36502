// VS Code without a desktop: code-server on loopback, shown in headless Chromium.
import { execFileSync, spawn } from 'node:child_process';
import { join } from 'node:path';
import { format } from 'node:util';
import { chromium } from 'playwright-core';
import { ROOT, type LaunchOptions, type Profile } from './profile';

const SERVER_FLAGS = '--auth none --disable-telemetry --disable-update-check --disable-proxy --ignore-last-opened';
const BROWSER_FLAGS = [
  '--disable-quic',
  '--no-proxy-server',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];
const NOISE =
  /Ignoring fetching|Creating a socket|connection token|grace-time|Service Worker|builtin extensions|workbench contribution|responsive|^Canceled$/;

async function start(options: LaunchOptions, profile: Profile) {
  const prefix = process.env.CODE_SERVER_PREFIX!;
  const node = join(prefix, 'bin/node');
  const args = [join(prefix, 'share/code-server/out/node/entry.js'), ...profile.folderArgs];
  const env = { ...profile.env, EXTENSIONS_GALLERY: '{}', XDG_DATA_HOME: profile.home, XDG_CONFIG_HOME: profile.home };
  if (options.vsix) execFileSync(node, [...args, '--install-extension', options.vsix], { env });

  args.push('--bind-addr', '127.0.0.1:0', ...SERVER_FLAGS.split(' '), ...profile.trustArgs);
  const server = spawn(node, args, { env, detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
  const stop = () => process.kill(-server.pid!, 'SIGKILL');
  process.once('exit', stop);
  server.once('exit', () => process.off('exit', stop));
  const origin = await new Promise<URL>((resolve, reject) => {
    let log = '';
    server.stdout.on('data', (chunk) => {
      const address = /listening on (http:\S+)/.exec((log += chunk))?.[1];
      if (address) resolve(new URL(address));
    });
    server.once('exit', () => reject(new Error(`code-server ended early:\n${log}`)));
  });

  const executablePath = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  const browser = await chromium.launch({ executablePath, args: BROWSER_FLAGS });
  const page = await browser.newPage({ permissions: ['clipboard-read', 'clipboard-write'] });
  return {
    page,
    open(paths: Record<string, string>) {
      const payload = Object.entries(paths).map(([key, path]) => [key, `vscode-remote://${origin.host}${path}`]);
      origin.search = new URLSearchParams({ folder: options.folder, payload: JSON.stringify(payload) }).toString();
      return page.goto(origin.href, { timeout: 120_000 });
    },
    async close() {
      await browser.close();
      stop();
    },
  };
}

export async function openWindow(options: LaunchOptions, profile: Profile) {
  const { page, open, close } = await start(options, profile);
  await open(options.vsix ? {} : { extensionDevelopmentPath: ROOT });
  return { page, close };
}

export async function runInHost(extensionTestsPath: string, options: LaunchOptions, profile: Profile) {
  const { page, open, close } = await start(options, profile);
  try {
    let exit!: () => void;
    const exited = new Promise<void>((resolve) => (exit = resolve));
    await page.exposeFunction('codeAutomationExit', exit);
    await page.exposeFunction('codeAutomationLog', (_level: string, args: unknown[]) => {
      if (!NOISE.test(format(...args))) console.log(format(...args));
    });
    await open({ extensionDevelopmentPath: ROOT, extensionTestsPath });
    await Promise.race([exited, page.waitForEvent('close', { timeout: 600_000 })]);
  } finally {
    await close();
  }
}
