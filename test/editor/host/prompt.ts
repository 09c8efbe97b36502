import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { until } from '../until';

export const inWorkspace = (name: string) => join(vscode.workspace.workspaceFolders![0].uri.fsPath, name);

export function prompty({ photo = './coffee.jpg', settings = '', body = 'Describe this image.' } = {}) {
  const inputs = `inputs:\n  photo: { kind: image, default: ${photo} }`;
  return `---\n${inputs}\nmetadata:\n  patchlight:\n    imageSize: 512\n${settings}---\nuser:\n{{photo}}\n${body}\n`;
}

const ask = <T>(command: string, ...args: unknown[]) => vscode.commands.executeCommand<T>(`vscode.${command}`, ...args);

/** A prompt in the editor, seen through VS Code's own API. */
export class Prompt {
  private constructor(readonly document: vscode.TextDocument) {}

  static async open(name: string, text: string) {
    writeFileSync(inWorkspace(name), text);
    const { document } = await vscode.window.showTextDocument(vscode.Uri.file(inWorkspace(name)), { viewColumn: 1 });
    await until(() => vscode.extensions.getExtension('patchlight.patchlight')!.isActive);
    return new Prompt(document);
  }

  get uri() {
    return this.document.uri;
  }

  rangeOf(text: string) {
    const start = this.document.getText().indexOf(text);
    if (start < 0) throw new Error(`“${text}” is not in\n${this.document.getText()}`);
    return new vscode.Range(this.document.positionAt(start), this.document.positionAt(start + text.length));
  }

  /** Leaves the edit unsaved. */
  async replace(old: string, text: string) {
    const edit = new vscode.WorkspaceEdit();
    edit.replace(this.uri, this.rangeOf(old), text);
    await vscode.workspace.applyEdit(edit);
  }

  get diagnostics() {
    return vscode.languages
      .getDiagnostics(this.uri)
      .filter(({ source }) => source === 'Patchlight')
      .map((diagnostic) => ({ ...diagnostic, on: this.document.getText(diagnostic.range) }));
  }

  diagnosticOn(text: string) {
    return until(() => this.diagnostics.find(({ on }) => on === text));
  }

  untilClean() {
    return until(() => this.diagnostics.length === 0);
  }

  /** Each as `line: title`, without icons. */
  async lenses() {
    const lenses = await ask<vscode.CodeLens[]>('executeCodeLensProvider', this.uri);
    return lenses.map(({ range, command }) => `${range.start.line}: ${command!.title.replace(/\$\(.*?\)\s/, '')}`);
  }

  async hover(text: string) {
    const hovers = await ask<vscode.Hover[]>(
      'executeHoverProvider',
      this.uri,
      this.rangeOf(text).start.translate(0, 1),
    );
    return hovers.flatMap(({ contents }) => contents.map((part) => (part as vscode.MarkdownString).value)).join('\n');
  }

  /** What is offered at the end of the text, without snippets and the document's own words. */
  async completions(text: string) {
    const { items } = await ask<vscode.CompletionList>(
      'executeCompletionItemProvider',
      this.uri,
      this.rangeOf(text).end,
    );
    const { Text, Snippet } = vscode.CompletionItemKind;
    return items.filter(({ kind }) => kind !== Text && kind !== Snippet).map(({ label }) => label as string);
  }

  /** Applies the first quick fix on the text whose title matches. */
  async fix(text: string, title: RegExp) {
    const actions = await ask<vscode.CodeAction[]>('executeCodeActionProvider', this.uri, this.rangeOf(text));
    const action = actions.find((each) => title.test(each.title));
    if (!action) throw new Error(`No ${title} among: ${actions.map((each) => each.title)}`);
    if (action.edit) await vscode.workspace.applyEdit(action.edit);
    if (action.command) await vscode.commands.executeCommand(action.command.command, ...action.command.arguments!);
    return action.title;
  }

  /** Resolves when the run has ended, one way or another. */
  async run(line?: number) {
    await vscode.commands.executeCommand('patchlight.run', this.uri, line);
  }

  /** The file of the run that the last-result lens opens. */
  async lastRun(): Promise<string | undefined> {
    const lenses = await ask<vscode.CodeLens[]>('executeCodeLensProvider', this.uri);
    return lenses.find(({ command }) => command!.command === 'patchlight.openRun')?.command!.arguments![0];
  }
}
