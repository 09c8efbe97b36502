import * as vscode from 'vscode';
import type { Progress, RunOptions } from '../core/run/progress';
import { Engine, type EngineState } from '../engine/engine';
import { configuration, requireTrust } from './workspace';

export type Preparation = Extract<Progress, { stage: 'download' | 'convert' }>;

/** The one owner of the engine. All work goes through it, so that it can be shown and cancelled from anywhere. */
export class Runner {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  state: EngineState = { status: 'stopped' };
  private engine?: Engine;
  /** The work in hand, with the download or conversion that each is waiting for. */
  private readonly tasks = new Map<AbortController, Preparation | undefined>();

  get busy(): boolean {
    return this.tasks.size > 0;
  }

  get preparations(): Preparation[] {
    return [...this.tasks.values()].flatMap((preparation) => preparation ?? []);
  }

  async perform<T>(work: (engine: Engine, options: RunOptions) => Promise<T>, given: RunOptions = {}): Promise<T> {
    requireTrust();
    const task = new AbortController();
    const note = (preparation?: Preparation) => {
      this.tasks.set(task, preparation);
      this.changed.fire();
    };
    const onProgress = (progress: Progress) => {
      if (!this.tasks.has(task)) return;
      if (progress.stage === 'download' || progress.stage === 'convert') note(progress);
      else if (this.tasks.get(task)) note();
      given.onProgress?.(progress);
    };
    note();
    try {
      const signal = AbortSignal.any(given.signal ? [task.signal, given.signal] : [task.signal]);
      return await work((this.engine ??= this.createEngine()), { signal, onProgress });
    } finally {
      this.tasks.delete(task);
      this.changed.fire();
    }
  }

  cancel(): void {
    for (const task of this.tasks.keys()) task.abort();
  }

  /** The next engine reads the settings afresh. */
  async stop(): Promise<void> {
    const { engine } = this;
    this.cancel();
    this.engine = undefined;
    await engine?.stop();
  }

  dispose(): void {
    void this.stop();
  }

  private createEngine(): Engine {
    const settings = configuration();
    return new Engine({
      nodePath: settings.get<string>('nodePath') || undefined,
      idleMs: settings.get('idleMinutes', 10) * 60_000,
      onState: (state) => {
        this.state = state;
        this.changed.fire();
      },
    });
  }
}
