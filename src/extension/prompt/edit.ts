import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { relativePath } from '../../engine/input/paths';
import type { Edit } from '../edits/front-matter';

export function workspaceEdit(document: vscode.TextDocument, { start, end, text }: Edit): vscode.WorkspaceEdit {
  const edit = new vscode.WorkspaceEdit();
  edit.replace(document.uri, new vscode.Range(document.positionAt(start), document.positionAt(end)), text);
  return edit;
}

/** A path as a prompt file would write it. */
export function pathFrom(file: string, path: string): string {
  return relativePath(dirname(file), path).replace(/^(?!\.\.\/)/, './');
}
