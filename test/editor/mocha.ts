import Mocha from 'mocha';

export type Totals = Pick<Mocha.Stats, 'passes' | 'failures'>;

export function runMocha(files: string[], pattern = ''): Promise<Totals> {
  const mocha = new Mocha({ timeout: 300_000, slow: 0, grep: new RegExp(pattern) });
  mocha.files = files;
  return new Promise((resolve) => {
    const runner = mocha.run(() => resolve(runner.stats!));
  });
}
