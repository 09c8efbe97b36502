// Puts the extension together.
import { join } from 'node:path';
import * as vscode from 'vscode';
import { IMAGE_EXTENSIONS } from '../core/prompt/images';
import { loadRun } from '../engine/batch/run-files';
import type { App } from './app';
import { comparePrompt, describeImage, newPrompt, runPrompt } from './commands';
import { debounce } from './debounce';
import { History } from './history';
import { exportRuns, exportShown, saveResult } from './inspector/export';
import { Inspectors } from './inspector/inspectors';
import { keepAsCase } from './inspector/regression';
import { log, showError } from './messages';
import { Analyses } from './prompt/analysis';
import { registerCompletion } from './prompt/completion';
import { registerDiagnostics } from './prompt/diagnostics';
import { registerDrop } from './prompt/drop';
import { registerHover } from './prompt/hover';
import { registerLenses } from './prompt/lenses';
import { registerQuickFixes } from './prompt/quick-fixes';
import { Runner } from './runner';
import { TestExplorer } from './testing/explorer';
import { download, modelItems, onModelsChange, pickModel, remove, useModel, type ModelItem } from './views/models';
import { RunItem } from './views/runs';
import { registerStatus } from './views/status';
import { firstFolder, onAnyChange, requireTrust } from './workspace';

export type Surfaces = ReturnType<typeof createSurfaces>;

/** What a menu passes for a run: a row of Recent Runs, or a file in Explorer. */
type Chosen = RunItem | vscode.Uri;
const pathOf = (run: Chosen) => (run instanceof RunItem ? run.entry.path : run.fsPath);

function commandsOf(app: App, inspectors: Inspectors, tests: () => TestExplorer, refreshModels: () => void) {
  const { runner, history, context } = app;
  const resultOf = (run?: Chosen) =>
    run instanceof RunItem || run?.scheme === 'file' ? inspectors.load(pathOf(run)) : inspectors.current.shown;
  return {
    run: (uri?: vscode.Uri, line?: unknown) => runPrompt(inspectors, uri, line),
    compare: (uri?: vscode.Uri, line?: unknown) => comparePrompt(app, inspectors, uri, line),
    test: (uri: vscode.Uri) => tests().runFile(uri),
    describeImage: (uri?: unknown) => describeImage(inspectors, uri),
    newPrompt: () => newPrompt(app),
    cancel: () => runner.cancel(),
    stopEngine: () => runner.stop(),
    showLog: () => log.show(),

    openRun: async (path: string, token?: number) =>
      void (await inspectors.reveal(path, { token: token ?? undefined })),
    openSample: async () => void (await inspectors.reveal(join(context.extensionPath, 'media', 'sample.patchlight'))),
    keepAsCase: (run?: Chosen, never?: unknown) =>
      keepAsCase(history, resultOf(run), Array.isArray(never) ? never : undefined),
    saveRun: (run?: Chosen) => saveResult(resultOf(run)),
    exportRuns: (run?: Chosen, all = run && [run]) =>
      all ? exportRuns(all.map(pathOf), firstFolder()) : exportShown(inspectors.current),
    async compareRuns(_: Chosen, both: Chosen[]) {
      const runs = both.map((run) => ({ path: pathOf(run), run: loadRun(pathOf(run)) }));
      const [before, after] = runs.sort((a, b) => a.run.createdAt.localeCompare(b.run.createdAt));
      await inspectors.reveal(after.path, { baseline: before.run });
    },
    deleteRuns: (item: RunItem, all = [item]) => history.remove(all.map(({ entry }) => entry)),

    chooseModel: async () => useModel(await pickModel('The model for prompts that name none')),
    useModel: ({ model }: ModelItem) => useModel(model.id),
    downloadModel: ({ model }: ModelItem) => download(runner, model.id),
    removeModel: ({ model }: ModelItem) => remove(runner, model).finally(refreshModels),
    refreshModels,
  };
}

export function createSurfaces(context: vscode.ExtensionContext, refresh: (tree: 'runs' | 'models') => void) {
  const refreshModels = () => refresh('models');
  const app: App = { context, runner: new Runner(), history: new History(context), analyses: new Analyses() };
  const { runner, history, analyses } = app;
  const inspectors = new Inspectors(app);
  let explorer: TestExplorer | undefined;
  const tests = () => (requireTrust(), (explorer ??= new TestExplorer(app)));
  if (vscode.workspace.isTrusted) tests();

  // An image or an included file can come, change or go while a prompt is open.
  const endings = [...IMAGE_EXTENSIONS, 'json', 'yaml', 'yml', 'txt', 'md'];
  const watcher = vscode.workspace.createFileSystemWatcher(
    `**/*.{${endings.flatMap((each) => [each, each.toUpperCase()]).join()}}`,
  );
  const forget = debounce(() => analyses.forget());
  context.subscriptions.push(
    runner,
    log,
    watcher,
    ...onAnyChange(watcher, forget),
    ...registerLenses(app),
    ...registerDiagnostics(app),
    ...registerDrop(),
    ...registerStatus(runner),
    registerQuickFixes(app),
    registerHover(app),
    registerCompletion(),
    history.onDidChange(() => refresh('runs')),
    onModelsChange(runner, refreshModels),
    vscode.workspace.onDidGrantWorkspaceTrust(() => tests() && forget()),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (!event.affectsConfiguration('patchlight')) return;
      if (['nodePath', 'idleMinutes'].some((key) => event.affectsConfiguration(`patchlight.${key}`)))
        void runner.stop();
      forget();
      refreshModels();
    }),
  );

  const commands: Record<string, (...args: never[]) => unknown> = commandsOf(app, inspectors, tests, refreshModels);
  return {
    inspectors,
    trees: { runs: () => history.entries.map((entry) => new RunItem(entry)), models: () => modelItems(runner) },
    async execute(id: string, args: unknown[]): Promise<void> {
      try {
        await commands[id.replace('patchlight.', '')](...(args as never[]));
      } catch (error) {
        showError(error);
      }
    },
  };
}
