// npm's `prepare`: builds dist/ after an install, before a pack, and for an install from a git URL.
import { execSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

const { npm_config_global, npm_config_location, npm_config_global_prefix, npm_package_name } = process.env;

// To build a git dependency, npm installs in a temporary clone. Under --global that install is global too: it brings
// no build tools, and leaves a link to the clone where the package is about to be unpacked.
if (process.env._PACOTE_NO_PREPARE_ && (npm_config_global === 'true' || npm_config_location === 'global')) {
  const lib = process.platform === 'win32' ? '' : 'lib';
  const installed = join(npm_config_global_prefix, lib, 'node_modules', npm_package_name);
  if (
    lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink() &&
    realpathSync(installed) === realpathSync('.')
  ) {
    unlinkSync(installed);
    mkdirSync(installed);
  }
}
if (!existsSync('node_modules/esbuild')) {
  execSync('npm ci --global=false --location=project --prefix=. --include=dev --ignore-scripts', { stdio: 'inherit' });
}

await import('../esbuild.mjs');
