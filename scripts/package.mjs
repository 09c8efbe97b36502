// Makes a VSIX from dist/: for this machine, for the targets named on the command line, or for `all`.
import { cpSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createVSIX } from '@vscode/vsce';

/** The platforms that onnxruntime has binaries for. */
const TARGETS = ['linux-x64', 'linux-arm64', 'darwin-arm64', 'win32-x64', 'win32-arm64'];
const MAX_BYTES = 60e6;
const CONTENT = ['README.md', 'CHANGELOG.md', 'LICENSE', 'dist', 'docs/images', 'media', 'samples'];
/** This machine's runtime, source maps, and the second copy of macOS's library, which nothing links to. */
const LEFT_OUT = /dist.onnxruntime$|\.map$|libonnxruntime\.\d+\.\d+\.\d+\.dylib$/;

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
for (const key of ['bin', 'scripts', 'allowScripts', 'devDependencies']) delete manifest[key];

/** The Marketplace shows only absolute links, and only a repository's own workflow knows its address. */
function linkOptions({ GITHUB_SERVER_URL, GITHUB_REPOSITORY, GITHUB_SHA }) {
  if (!GITHUB_REPOSITORY) return { rewriteRelativeLinks: false };
  const repository = `${GITHUB_SERVER_URL}/${GITHUB_REPOSITORY}`;
  return { baseContentUrl: `${repository}/blob/${GITHUB_SHA}`, baseImagesUrl: `${repository}/raw/${GITHUB_SHA}` };
}

async function packageFor(target) {
  if (!TARGETS.includes(target))
    throw new Error(`onnxruntime has no ${target} build. Choose from ${TARGETS.join(', ')}.`);
  const stage = join('out', 'vsix');
  const copy = (from, to) => cpSync(from, join(stage, to), { recursive: true, filter: (path) => !LEFT_OUT.test(path) });
  rmSync(stage, { recursive: true, force: true });
  for (const path of CONTENT) copy(path, path);
  const platform = join(...target.split('-'));
  copy(join('node_modules/onnxruntime-node/bin/napi-v6', platform), join('dist/onnxruntime', platform));
  writeFileSync(join(stage, 'package.json'), JSON.stringify({ ...manifest, files: CONTENT }, null, 2));

  const packagePath = resolve(`${manifest.name}-${target}-${manifest.version}.vsix`);
  const options = { dependencies: false, allowMissingRepository: true, ...linkOptions(process.env) };
  await createVSIX({ cwd: resolve(stage), packagePath, target, ...options });
  if (statSync(packagePath).size > MAX_BYTES) throw new Error(`${packagePath} is over ${MAX_BYTES / 1e6} MB.`);
}

const named = process.argv.length > 2 ? process.argv.slice(2) : [`${process.platform}-${process.arch}`];
for (const target of named.includes('all') ? TARGETS : named) await packageFor(target);
