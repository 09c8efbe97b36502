import { EventEmitter, once } from 'node:events';
import { blamingModel } from '../../core/errors';
import { sum } from '../../core/math';
import type { ModelInfo } from '../../core/run/run';
import { loadModel } from '../model/model';
import { ACTIVE_BYTES, BATCH_SIZE, type ModelSource } from '../protocol';
import type { Job } from './job';
import type { Prepared } from './prepare';
import { Runner } from './runner';
import { Turns } from './turns';

/**
 * Decides when each job begins. One model is loaded at a time, so a job for another waits until the engine is free.
 * Prefills queue ahead of decoding steps, which gathers waiting jobs into one batch.
 */
export class Scheduler {
  private readonly turns = new Turns();
  private readonly events = new EventEmitter().setMaxListeners(0);
  private loaded?: { key: string; runner: Runner };

  get model(): ModelInfo | undefined {
    return this.loaded?.runner.model.info;
  }

  async run<T>(job: Job, source: ModelSource, work: (runner: Runner, prepared: Prepared) => Promise<T>): Promise<T> {
    for (;;) {
      const attempt = await this.turns.take(() => this.begin(job, source));
      if ('freed' in attempt) {
        await attempt.freed;
        continue;
      }
      const { runner, prepared } = attempt;
      return work(runner, prepared).finally(() => {
        runner.end(prepared);
        this.events.emit('freed');
      });
    }
  }

  async unload(): Promise<void> {
    const model = this.loaded?.runner.model;
    this.loaded = undefined;
    await model?.release();
  }

  private async begin(
    job: Job,
    source: ModelSource,
  ): Promise<{ runner: Runner; prepared: Prepared } | { freed: Promise<unknown> }> {
    job.signal.throwIfAborted();
    const key = JSON.stringify(source);
    const active = [...(this.loaded?.runner.active.values() ?? [])];
    const isFull = active.length >= BATCH_SIZE || sum(active) >= ACTIVE_BYTES;
    if (active.length > 0 && (this.loaded?.key !== key || isFull)) {
      return { freed: once(this.events, 'freed', { signal: job.signal }) };
    }
    if (this.loaded?.key !== key) {
      await this.unload();
      const model = await job.time('loadMs', () => blamingModel(() => loadModel(source, job.signal, job.report)));
      this.loaded = { key, runner: new Runner(model, this.turns) };
    }
    const { runner } = this.loaded;
    return { runner, prepared: await runner.begin(job) };
  }
}
