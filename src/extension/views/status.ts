import * as vscode from 'vscode';
import { byteSize } from '../../core/limits';
import { modelName } from '../../core/run/models';
import { looksLikePrompt } from '../documents';
import { asText } from '../messages';
import type { Runner } from '../runner';
import { preparationText } from './models';

const DEVICES = { cpu: 'CPU', webgpu: 'WebGPU', cuda: 'CUDA' };

function describe({ state: { status, model, memoryBytes }, busy, preparations }: Runner): string {
  if (preparations.length > 0) return preparationText(preparations[0]);
  if (status === 'stopped' || !model) return busy ? 'Starting' : 'Patchlight';
  return [modelName(model.id), DEVICES[model.device], memoryBytes && byteSize(memoryBytes)].filter(Boolean).join(' · ');
}

function menu({ state, busy }: Runner): vscode.MarkdownString {
  const summary = busy ? 'is working' : state.status === 'stopped' ? 'starts at the next run' : 'is idle';
  const links = [
    busy && '[Cancel](command:patchlight.cancel)',
    state.status !== 'stopped' && '[Stop and free its memory](command:patchlight.stopEngine)',
    '[Default model](command:patchlight.chooseModel)',
    '[Log](command:patchlight.showLog)',
  ];
  const text = new vscode.MarkdownString(`Patchlight's engine ${summary}.\n\n${links.filter(Boolean).join(' · ')}`);
  return Object.assign(text, { isTrusted: true });
}

/** The engine's state, device and memory. It shows only while there is an engine, or a prompt in the editor. */
export function registerStatus(runner: Runner): vscode.Disposable[] {
  const item = vscode.window.createStatusBarItem('patchlight.engine', vscode.StatusBarAlignment.Right, 200);
  item.name = 'Patchlight';
  item.command = 'workbench.view.extension.patchlight';

  function update() {
    const document = vscode.window.activeTextEditor?.document;
    item.text = `$(${runner.busy ? 'loading~spin' : 'chip'}) ${asText(describe(runner))}`;
    item.tooltip = menu(runner);
    if (runner.busy || runner.state.status !== 'stopped' || (document && looksLikePrompt(document))) item.show();
    else item.hide();
  }
  update();
  return [item, runner.onDidChange(update), vscode.window.onDidChangeActiveTextEditor(update)];
}
