import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { byteSize } from '../core/limits';
import { KNOWN_MODELS } from '../core/run/models';
import { convertedCache } from '../engine/checkpoint/converted';
import { hubCache } from '../engine/checkpoint/hub';
import { downloadModel, listModels, removeModel } from '../engine/store';
import { clearStatus, colours, note, oneLine, print } from './output';
import { showProgress } from './progress';
import { table } from './text/layout';

const size = (bytes: number) => (bytes ? byteSize(bytes) : '-');

async function list({ json }: { json?: boolean }): Promise<void> {
  const stored = await listModels();
  if (json) return print(JSON.stringify(stored));
  const rows = stored.map((model) => [oneLine(model.id), size(model.downloadedBytes), size(model.convertedBytes)]);
  const others = KNOWN_MODELS.filter(({ id }) => !stored.some((model) => model.id === id));
  const sections = [
    rows.length ? table(['On this machine', 'Downloaded', 'Converted'], rows, [1, 2]) : ['  No model is stored yet.'],
    others.length
      ? table(
          ['Also supported', ''],
          others.map(({ id, description }) => [id, description]),
        )
      : [],
    [
      `Downloads are in ${hubCache()}, and converted weights in ${convertedCache()}.`,
      'To free space: patchlight models remove MODEL',
    ].map((line) => colours.dim(line)),
  ];
  await print(sections.flatMap((lines) => (lines.length ? lines.join('\n') : [])).join('\n\n'));
}

export function define(command: Command): void {
  command
    .command('list', { isDefault: true })
    .description('what is downloaded and converted, and its size')
    .option('--json', 'print a JSON array, with sizes in bytes')
    .action(list);

  command
    .command('download')
    .description('download models now, to use them offline later')
    .argument('<id...>', 'Hugging Face ids')
    .action(async (ids: string[]) => {
      for (const id of ids) {
        await downloadModel(id, { onProgress: showProgress() }).finally(clearStatus);
        note(`${oneLine(id)} is ready.`);
      }
    });

  command
    .command('remove')
    .description("delete models' converted weights, and their downloads, which Python's tools share")
    .argument('<model...>', 'as listed. A folder of your own is never deleted, only what was converted from it')
    .option('--keep-download', 'delete only the converted weights')
    .action(async (names: string[], options: { keepDownload?: boolean }) => {
      for (const name of names) {
        const freed = await removeModel(existsSync(name) ? resolve(name) : name, options);
        note(`Removed ${oneLine(name)}, which freed ${freed ? size(freed) : 'nothing'}.`);
      }
    });
}
