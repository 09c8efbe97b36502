import { runBatch, type BatchOptions, type Outcome } from '../engine/batch/batch';
import { WHOLE, type Shard } from '../engine/batch/shard';
import type { Input } from '../engine/input/inputs';
import { ProgressBar } from './progress';
import type { Session } from './session';

export interface BatchFlags {
  shard?: Shard;
  out?: string;
}

/** Runs an input's cases under a progress bar. */
export async function* outcomesOf(
  input: Input,
  session: Session,
  options: Partial<BatchOptions>,
): AsyncGenerator<Outcome> {
  const { index, count } = options.shard ?? WHOLE;
  const total = Math.ceil((input.count - index) / count);
  const bar = total > 1 ? new ProgressBar(total, 'cases', count > 1 ? `Shard ${index}/${count}` : '') : undefined;
  session.everyStage = !bar;
  bar?.show();
  for await (const outcome of runBatch(input.cases, {
    prepare: session.prepare,
    execute: session.execute,
    together: session.pool.expect(total),
    ...options,
  })) {
    yield outcome;
    bar?.advance(1, !outcome.run || outcome.resumed);
  }
  bar?.stop();
}
