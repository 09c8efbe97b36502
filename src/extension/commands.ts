// The commands that start from a prompt or an image.
import { copyFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import * as vscode from 'vscode';
import { InputError } from '../core/errors';
import { IMAGE_EXTENSIONS, isImageName } from '../core/prompt/images';
import { loadRun } from '../engine/batch/run-files';
import { readText, writeWhole } from '../engine/input/files';
import type { App } from './app';
import { formatOf } from './documents';
import type { CaseId } from './history';
import { chooseBaseline } from './inspector/baseline';
import type { Inspectors } from './inspector/inspectors';
import { caseJob, imageJob } from './inspector/jobs';
import { asText } from './messages';
import { analyseDocument, lastResult, MAX_LOG_ROWS, type KeyedCase } from './prompt/analysis';
import { firstFolder, freePath, requireTrust, showDocument, toRange } from './workspace';

/** The case at a lens's line or at the cursor, or else the one that the user picks. */
async function chooseCase(uri: vscode.Uri | undefined, line: unknown) {
  const editor = vscode.window.activeTextEditor;
  const document = uri ? await vscode.workspace.openTextDocument(uri) : editor?.document;
  if (!document || !formatOf(document)) throw new InputError('Open a .prompty, .prompt, .json or .jsonl file first.');
  const { cases, root } = await analyseDocument(document);
  const cursor = editor?.document === document ? editor.selection.active : undefined;
  const isMeant = ({ range }: KeyedCase) =>
    typeof line === 'number' ? range.start.line === line : cursor && toRange(range).contains(cursor);
  if (formatOf(document) === 'jsonl' && typeof line !== 'number' && cursor && cursor.line >= MAX_LOG_ROWS)
    throw new InputError(`The editor reads a log's first ${MAX_LOG_ROWS} rows. Paste this one into a file of its own.`);

  const meant = cases.some(isMeant) ? cases.filter(isMeant) : cases;
  const items = meant.map((each) => ({ label: asText(each.name), each }));
  const chosen = items.length > 1 ? await vscode.window.showQuickPick(items, { placeHolder: 'Which case?' }) : items[0];
  if (items.length > 1 && !chosen) return undefined;
  // A file too broken to have a case still runs, so that the inspector says why it cannot.
  const id: CaseId = chosen?.each.id ?? { uri: document.uri.toString(), key: '' };
  return { id, each: chosen?.each, root };
}

export async function runPrompt(inspectors: Inspectors, uri?: vscode.Uri, line?: unknown): Promise<void> {
  const chosen = await chooseCase(uri, line);
  if (chosen) await inspectors.start(caseJob(chosen.id));
}

/** After an edit, compares with the run before it. With no edit to compare, asks for another run or model. */
export async function comparePrompt({ history }: App, inspectors: Inspectors, uri?: vscode.Uri, line?: unknown) {
  const chosen = await chooseCase(uri, line);
  if (!chosen) return;
  const last = chosen.each && lastResult(history, chosen.each, chosen.root);
  if (last && !last.stale) await chooseBaseline(await inspectors.reveal(last.path));
  else await inspectors.start(caseJob(chosen.id), { baseline: last && loadRun(last.path) });
}

export async function describeImage(inspectors: Inspectors, given?: unknown): Promise<void> {
  requireTrust();
  const tab = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  const open = tab instanceof vscode.TabInputCustom && isImageName(tab.uri.path) ? tab.uri : undefined;
  const dialog = { title: 'Describe and Check', filters: { Images: IMAGE_EXTENSIONS } };
  const uri = given instanceof vscode.Uri ? given : (open ?? (await vscode.window.showOpenDialog(dialog))?.[0]);
  if (uri) await inspectors.start(imageJob(uri.fsPath));
}

/** A copy of the sample prompt, with its photo, so that it runs as it is. */
export async function newPrompt({ context }: App): Promise<void> {
  const sample = (name: string) => join(context.extensionPath, 'samples', name);
  const defaultUri = vscode.Uri.file(freePath(join(firstFolder(), 'describe.prompty')));
  const uri = await vscode.window.showSaveDialog({ defaultUri, filters: { Prompty: ['prompty'] } });
  if (!uri) return;
  const text = readText(sample('describe.prompty'));
  const [photo] = /\w+\.jpg/.exec(text)!;
  const copy = freePath(join(dirname(uri.fsPath), photo));
  await copyFile(sample(photo), copy);
  await writeWhole(uri.fsPath, text.replace(photo, basename(copy)));
  await showDocument(uri);
}
