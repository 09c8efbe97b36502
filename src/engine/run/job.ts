import type { Progress } from '../../core/run/progress';
import type { Request } from '../../core/run/request';
import type { Timings } from '../../core/run/run';

/** One request on its way through the engine. */
export class Job {
  readonly timings: Timings = {
    loadMs: 0,
    totalMs: 0,
    firstTokenMs: 0,
    imageMs: 0,
    visionMs: 0,
    prefillMs: 0,
    decodeMs: 0,
    signalsMs: 0,
    detectMs: 0,
  };
  private started = performance.now();

  constructor(
    readonly request: Request,
    readonly signal: AbortSignal,
    private readonly onProgress: (progress: Progress) => void,
  ) {}

  /** Also the place where a cancelled job stops. */
  report = (progress: Progress): void => {
    this.signal.throwIfAborted();
    this.onProgress(progress);
  };

  startClock(): void {
    this.started = performance.now();
  }

  mark(moment: 'firstTokenMs' | 'totalMs'): void {
    this.timings[moment] ||= Math.round(performance.now() - this.started);
  }

  async time<T>(stage: keyof Timings, work: () => T | Promise<T>): Promise<T> {
    const start = performance.now();
    const result = await work();
    this.timings[stage] += Math.round(performance.now() - start);
    return result;
  }
}
