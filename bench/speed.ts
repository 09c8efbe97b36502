// Times Patchlight and PyTorch side by side, on the last photos of a folder. docs/performance.md explains the sections.
//
//     npm run bench -- [SECTION...] [--photos DIR] [--count N] [--model ID] [--dtype bfloat16 --dtype float32] [--paper N]
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { mean, range } from '../src/core/math';
import { DEFAULT_SETTINGS } from '../src/core/run/request';
import { filesIn } from '../src/engine/input/paths';
import { gapsBetween, newEngine, sampleRequest } from '../test/model/engine';
import { patchlight, peer, printTable } from './measure';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    photos: { type: 'string', default: 'samples' },
    count: { type: 'string', default: '3' },
    model: { type: 'string', default: DEFAULT_SETTINGS.model },
    device: { type: 'string', default: 'cpu' },
    dtype: { type: 'string', multiple: true, default: ['bfloat16'] },
    paper: { type: 'string', default: '1' },
  },
});
const { model, device } = options;
const TOKENS = 128;
const all = filesIn(resolve(options.photos), '*.{jpg,jpeg,png}').reverse();
const photos = (count = Number(options.count)) => range(count).map((i) => all[i % all.length]);
const sizeFlags = (imageSize?: number) => (imageSize ? ['--image-size', String(imageSize)] : []);
const ourFlags = (imageSize?: number, tokens = TOKENS) => [
  '--model',
  model,
  '--device',
  device,
  '--max-tokens',
  String(tokens),
  ...sizeFlags(imageSize),
];
const sizeName = (imageSize?: number) => (imageSize ? 'one tile' : 'default tiling');

/** Like the peer, it is warmed up on four tokens before anything is timed. */
async function withEngine<T>(work: (run: (settings: object) => Promise<any>) => Promise<T>): Promise<T> {
  const engine = newEngine();
  const run = (settings) => engine.run(sampleRequest({ model, device, maxTokens: TOKENS, ...settings }));
  await run({ imageSize: 256, maxTokens: 4 });
  return work(run).finally(() => engine.stop());
}

/** The engines take turns, photo by photo, so that a machine whose speed drifts favours neither. */
async function single(imageSize?: number) {
  const runs = [];
  const theirs = new Map(options.dtype.map((dtype) => [dtype, []]));
  const edited = await withEngine(async (run) => {
    for (const [i, photo] of photos().entries()) {
      runs.push(await run({ images: [photo], imageSize }));
      const paper = i < Number(options.paper) ? '1' : '0';
      for (const [dtype, results] of theirs) {
        const { lines, peakMb } = await peer([
          model,
          photo,
          '--dtype',
          dtype,
          '--paper',
          paper,
          ...sizeFlags(imageSize),
        ]);
        results.push({ ...lines[0][0], peakMb });
      }
    }
    return run({ images: photos().slice(-1), imageSize, prompt: 'Describe this image briefly.', maxTokens: 1 });
  });
  const seconds = (stage: string) => mean(runs.map(({ timings }) => timings[`${stage}Ms`])) / 1000;
  const { peakMb } = await patchlight([photos()[0], ...ourFlags(imageSize)]);
  const rows: any[] = [
    {
      engine: 'Patchlight',
      tokens: mean(runs.map(({ tokens }) => tokens.length)),
      encode: seconds('image') + seconds('vision'),
      answer: seconds('prefill') + seconds('decode'),
      'signals and risk': seconds('signals') + seconds('detect'),
      total: seconds('total'),
      'peak MB': peakMb,
    },
  ];
  for (const [dtype, results] of theirs) {
    const of = (name: string) => mean(results.map((times) => times[name]));
    const papers = results.flatMap(({ paper }, i) => (paper ? (1000 * paper) / runs[i].timings.totalMs : []));
    rows.push({
      engine: `PyTorch ${dtype}`,
      tokens: of('tokens'),
      encode: of('encode'),
      answer: of('generate') - of('encode'),
      'signals and risk': of('best') - of('generate'),
      total: of('best'),
      'peak MB': results[0].peakMb,
      'best / ours': of('best') / seconds('total'),
      ...(papers.length > 0 && { 'paper / ours': mean(papers) }),
    });
  }
  printTable(`Seconds an image, ${sizeName(imageSize)}`, rows);
  const stages = ['image', 'vision', 'prefill', 'decode', 'signals', 'detect', 'firstToken'];
  const afterEdit = edited.timings.firstTokenMs / 1000;
  printTable('Our stages', [
    { ...Object.fromEntries(stages.map((stage) => [stage, seconds(stage)])), 'firstToken after an edit': afterEdit },
  ]);
}

async function batch() {
  const images = photos(64);
  if (new Set(images).size < images.length)
    return console.log('\nThe batch needs 64 photos: a repeated one is not encoded again.');
  const ours = await patchlight([...images, ...ourFlags(512)]);
  const rows: any[] = [{ engine: 'Patchlight, by the wall clock', seconds: ours.seconds / 64, 'peak MB': ours.peakMb }];
  for (const dtype of options.dtype) {
    const { lines, peakMb } = await peer([model, ...images, '--batch', '--dtype', dtype, ...sizeFlags(512)]);
    const [{ best }] = lines[0];
    rows.push({
      engine: `PyTorch ${dtype}, already loaded`,
      seconds: best,
      'peak MB': peakMb,
      'best / ours': best / rows[0].seconds,
    });
  }
  printTable('Seconds an image, 64 together at one tile', rows);
}

async function start() {
  const rows = [];
  for (const round of range(4)) {
    const spawned = Date.now();
    const { lines, seconds } = await patchlight([photos()[0], ...ourFlags(512, 1)]);
    const [{ createdAt, timings }] = lines;
    const ready = (Date.parse(createdAt) - timings.totalMs - spawned) / 1000;
    // The first round may convert.
    if (round > 0) rows.push({ 'until ready': ready, 'of which loading': timings.loadMs / 1000, process: seconds });
  }
  printTable('Seconds from a cold process, with converted weights', rows);
}

async function growth() {
  const rows = [];
  const add = async (job: string, args: string[]) => {
    const { lines, peakMb } = await patchlight(args);
    const [{ promptTokenIds, tokens, timings }] = lines;
    rows.push({
      job,
      prompt: promptTokenIds.length,
      answer: tokens.length,
      seconds: timings.totalMs / 1000,
      'peak MB': peakMb,
    });
  };
  // No greedy answer is this long, but one sampled this hot never ends.
  const endless = join(mkdtempSync(join(tmpdir(), 'patchlight-')), 'endless.prompty');
  copyFileSync(photos()[0], join(dirname(endless), 'photo.jpg'));
  writeFileSync(endless, '---\nmetadata: { patchlight: { temperature: 4 } }\n---\nuser:\n![](photo.jpg)\nDescribe.\n');
  for (const tokens of [500, 2000]) {
    await add('scoring', [photos()[0], ...ourFlags(512), '--answer', 'A cup stands there. '.repeat(tokens / 5)]);
    await add('generating', [endless, ...ourFlags(512, tokens)]);
  }
  for (const count of [1, 5, 10])
    await add(`${count} images`, [...photos(count).flatMap((photo) => ['--image', photo]), ...ourFlags(512, 32)]);
  rmSync(dirname(endless), { recursive: true });
  printTable('Growth', rows);
}

async function fidelity(imageSize?: number) {
  const gaps = await withEngine(async (run) => {
    const exact = await Promise.all(
      photos().map((photo) => run({ images: [photo], imageSize, precision: 'float32', device: 'cpu' })),
    );
    const scored = await Promise.all(
      photos().map((photo, i) => run({ images: [photo], imageSize, answer: exact[i].tokens.map(({ id }) => id) })),
    );
    return scored.map(({ tokens }, i) => gapsBetween(tokens, exact[i].tokens));
  });
  const of = (name: string) => gaps.flatMap((gap) => gap[name]);
  printTable(`int8 against float32, ${sizeName(imageSize)}`, [
    {
      tokens: of('topAgrees').length,
      'top token agrees': mean(of('topAgrees')),
      'ADS gap': mean(of('ads')),
      'CGC gap': mean(of('cgc')),
    },
  ]);
}

const SECTIONS = {
  start,
  tile: () => single(512),
  tiling: () => single(),
  batch,
  growth,
  'tile-fidelity': () => fidelity(512),
  'tiling-fidelity': () => fidelity(),
};

async function main() {
  const unknown = positionals.find((name) => !(name in SECTIONS));
  if (unknown) throw new Error(`No section ${unknown}. There are: ${Object.keys(SECTIONS).join(', ')}`);
  console.log(`${model} on ${cpus().length} cores of ${cpus()[0].model}`);
  for (const name of positionals.length ? positionals : Object.keys(SECTIONS)) await SECTIONS[name]();
}

void main();
