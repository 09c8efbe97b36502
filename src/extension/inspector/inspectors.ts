import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import * as vscode from 'vscode';
import { InputError, messageOf } from '../../core/errors';
import { startLive } from '../../core/inspector/live';
import { loadRun } from '../../engine/batch/run-files';
import { isInside } from '../../engine/input/paths';
import type { App } from '../app';
import { LIVE_VIEW_TYPE, RUN_VIEW_TYPE, WEBVIEW_OPTIONS } from '../documents';
import { configuration, firstFolder, rootOf } from '../workspace';
import { hostOf } from './host';
import { caseJob, type Job, type Result } from './jobs';
import { Session, type Focus } from './session';

/** Every open inspector: the live one, which each new run reuses, and a tab for each saved run. */
export class Inspectors {
  private readonly sessions = new Set<Session>();
  private live?: Session;
  /** What a tab that is about to open should select. */
  private readonly wanted = new Map<string, Focus>();

  constructor(private readonly app: App) {
    app.context.subscriptions.push(
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.sessions.forEach((each) => each.amend({ canRun: true }))),
      vscode.workspace.onDidSaveTextDocument(({ uri }) => {
        const { source, root } = this.live?.job?.origin ?? {};
        if (source?.uri === uri.toString() && configuration(root).get('runOnSave')) void this.start(caseJob(source));
      }),
    );
  }

  /** The one that a command means. */
  get current(): Session {
    const sessions = [...this.sessions];
    const session = sessions.find(({ panel }) => panel.active) ?? sessions.find(({ panel }) => panel.visible);
    if (!session) throw new InputError('Open a run in the inspector first.');
    return session;
  }

  start(job: Job, focus?: Focus): Promise<void> {
    const place = { viewColumn: this.column, preserveFocus: true };
    this.live ??= this.adopt(vscode.window.createWebviewPanel(LIVE_VIEW_TYPE, '', place, WEBVIEW_OPTIONS));
    this.live.panel.title = `Inspect ${job.name}`;
    this.live.panel.reveal(undefined, true);
    return this.live.start(job, focus);
  }

  /** Brings a run's inspector to the front, opening its file if none shows it. */
  async reveal(path: string, focus: Focus = {}): Promise<Session> {
    const showing = () => [...this.sessions].find(({ result }) => result?.path === path);
    const session = showing();
    if (session) {
      session.panel.reveal();
      if (focus.baseline) session.amend(focus);
      else if (focus.token !== undefined) void session.view.select.asEvent(focus.token);
      return session;
    }
    if (!existsSync(path)) throw new InputError(`${basename(path)}: this run is no longer kept; run its prompt again`);
    this.wanted.set(path, focus);
    const options = { viewColumn: this.column, preview: true };
    await vscode.commands.executeCommand('vscode.openWith', vscode.Uri.file(path), RUN_VIEW_TYPE, options);
    return showing() ?? this.current;
  }

  /** The custom editor. A file that cannot be read shows why, and its retry reads it again. */
  openFile({ fsPath: path }: vscode.Uri, panel: vscode.WebviewPanel): void {
    const session = this.adopt(panel);
    const load = () => {
      try {
        session.open(this.load(path), this.wanted.get(path));
      } catch (error) {
        session.set({ status: 'failed', live: startLive(basename(path), ''), message: messageOf(error) });
      }
      this.wanted.delete(path);
    };
    session.reload = load;
    load();
  }

  /** After the window reloads, the live inspector shows the latest run again. */
  restore(panel: vscode.WebviewPanel): void {
    if (this.live) return void panel.dispose();
    this.live = this.adopt(panel);
    const latest = this.app.history.entries.at(0);
    const result = latest && existsSync(latest.path) ? this.load(latest.path) : undefined;
    panel.title = result ? `Inspect ${result.run.request.name}` : 'Patchlight Inspector';
    if (result) this.live.open(result);
  }

  load(path: string): Result {
    const { history, context } = this.app;
    // What is done with a sample, or with a run that we stored, is saved among the user's own files.
    const isOurs = [context.extensionPath, history.folder].some((folder) => isInside(folder, path));
    const origin = history.originOf(path) ?? { root: isOurs ? firstFolder() : rootOf(path) };
    return { run: loadRun(path), path, origin };
  }

  /** With the other inspectors, but never over the text that is being edited. */
  private get column(): vscode.ViewColumn {
    const editor = vscode.window.activeTextEditor;
    const columns = [...this.sessions].map(({ panel }) => panel.viewColumn);
    const taken = columns.find((column) => column && column !== editor?.viewColumn);
    return taken ?? (editor ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active);
  }

  private adopt(panel: vscode.WebviewPanel): Session {
    const session = new Session(this.app, panel, (self) => hostOf(self, (job, focus) => this.start(job, focus)));
    if (panel.viewType === LIVE_VIEW_TYPE)
      panel.iconPath = vscode.Uri.joinPath(this.app.context.extensionUri, 'media', 'icon.png');
    this.sessions.add(session);
    panel.onDidDispose(() => {
      this.sessions.delete(session);
      if (this.live === session) this.live = undefined;
    });
    return session;
  }
}
