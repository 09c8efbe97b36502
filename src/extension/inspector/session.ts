import * as vscode from 'vscode';
import { InputError, messageOf } from '../../core/errors';
import { advance, startLive } from '../../core/inspector/live';
import { withoutLayerMaps } from '../../core/inspector/map-transfer';
import type { Finished, Host, InspectorState } from '../../core/inspector/protocol';
import type { Progress, RunOptions } from '../../core/run/progress';
import type { Request } from '../../core/run/request';
import type { Run } from '../../core/run/run';
import type { Engine } from '../../engine/engine';
import type { App } from '../app';
import type { Origin } from '../history';
import { isCancellation, log, logError, showError } from '../messages';
import { defaultSettings } from '../workspace';
import { repeatJob, requestBehind, type Job, type Result } from './jobs';
import { readLabels } from './labels';
import { attach } from './webview';

export type Focus = Pick<Finished, 'baseline' | 'token'>;

/** One inspector panel: what it shows, and the work that it is waiting for. */
export class Session {
  readonly view;
  state: InspectorState = { status: 'empty' };
  /** Present while a finished run is shown. */
  result?: Result;
  /** What running again means. */
  job?: Job;
  /** Reads the panel's file again, if it has one. */
  reload?: () => void;
  private work = new AbortController();
  private ticket?: symbol;
  private listening = false;

  constructor(
    readonly app: App,
    readonly panel: vscode.WebviewPanel,
    hostOf: (session: Session) => Host,
  ) {
    this.view = attach(panel, app.context.extensionUri, hostOf(this));
    panel.onDidDispose(() => this.cancel());
  }

  get shown(): Result {
    if (!this.result) throw new InputError('The inspector shows no finished run.');
    return this.result;
  }

  /** The view has loaded, and takes the whole state. */
  ready(): InspectorState {
    this.listening = true;
    return withoutLayerMaps(this.state);
  }

  cancel(): void {
    this.work.abort();
    this.work = new AbortController();
  }

  /** Runs a job in place of whatever is in hand. Its failure becomes the view's state. */
  async start(job: Job, focus: Focus = {}): Promise<void> {
    this.cancel();
    const { signal } = this.work;
    [this.job, this.result] = [job, undefined];
    // A job that has been replaced must not touch its successor's view.
    const ticket = (this.ticket = Symbol());
    const set = (state: InspectorState) => this.ticket === ticket && this.set(state);
    let live = startLive(job.name, defaultSettings(job.origin.root).model);
    const onProgress = (progress: Progress) => {
      if (this.ticket !== ticket) return;
      this.state = { status: 'running', live: (live = advance(live, progress)) };
      this.report(progress);
    };

    set({ status: 'running', live });
    try {
      const result = await this.app.runner.perform(
        async (engine, options) => {
          const { request, fingerprint } = await job.prepare(options.signal);
          set({ status: 'running', live: (live = startLive(job.name, request.settings.model)) });
          return this.keep(await engine.run(request, options), request, { ...job.origin, fingerprint });
        },
        { signal, onProgress },
      );
      if (this.ticket === ticket) this.show(result, focus);
    } catch (error) {
      logError(error);
      set(
        isCancellation(error) ? { status: 'cancelled', live } : { status: 'failed', live, message: messageOf(error) },
      );
    }
  }

  /** Shows a run that was made earlier. */
  open(result: Result, focus: Focus = {}): void {
    this.cancel();
    [this.job, this.ticket] = [repeatJob(result), undefined];
    this.show(result, focus);
  }

  show(result: Result, focus: Focus = {}): void {
    this.result = result;
    this.set({
      status: 'done',
      run: result.run,
      labels: readLabels(result),
      canRun: vscode.workspace.isTrusted,
      ...focus,
    });
  }

  /** Changes a part of the finished state. */
  amend(change: Partial<Finished>): void {
    if (this.state.status === 'done') this.set({ ...this.state, token: undefined, ...change });
  }

  /** Work on the shown run, which stays on the screen. It is cancelled when another run takes its place. */
  experiment<T>(work: (engine: Engine, request: Request, options: RunOptions) => Promise<T>): Promise<T> {
    const { shown } = this;
    return this.app.runner.perform(
      async (engine, options) => work(engine, await requestBehind(shown, options.signal), options),
      { signal: this.work.signal, onProgress: (progress) => this.report(progress) },
    );
  }

  /** Adds a run to the history. One that cannot be saved is still worth showing. */
  async keep(run: Run, request: Request, origin: Origin): Promise<Result> {
    log.info(`Ran ${request.name} on ${run.model.id} (${run.model.device}) in ${Math.round(run.timings.totalMs)} ms`);
    const entry = await this.app.history.add(run, origin).catch(showError);
    return { run, request, origin, path: entry?.path };
  }

  set(state: InspectorState): void {
    this.state = state;
    if (this.listening) void this.view.show.asEvent(withoutLayerMaps(state));
  }

  private report(progress: Progress): void {
    if (this.listening) void this.view.progress.asEvent(progress);
  }
}
