// A tarball may be installed anywhere, so `npm pack` adds every platform's onnxruntime to dist/, and then removes them.
import { cpSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';

const RUNTIMES = 'node_modules/onnxruntime-node/bin/napi-v6';
/** The second copy of macOS's library, which nothing links to. */
const filter = (path) => !/libonnxruntime\.\d+\.\d+\.\d+\.dylib$/.test(path);

const others = readdirSync(RUNTIMES)
  .flatMap((system) => readdirSync(join(RUNTIMES, system)).map((processor) => join(system, processor)))
  .filter((platform) => platform !== join(process.platform, process.arch));

for (const platform of others) {
  const shipped = join('dist/onnxruntime', platform);
  if (process.argv[2] === 'add') cpSync(join(RUNTIMES, platform), shipped, { recursive: true, filter });
  else rmSync(shipped, { recursive: true, force: true });
}
