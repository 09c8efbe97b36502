import * as vscode from 'vscode';
import { InputError, messageOf } from '../core/errors';

export const log = vscode.window.createOutputChannel('Patchlight', { log: true });

export const isCancellation = (error: unknown) => error instanceof Error && error.name === 'AbortError';

/** Notifications turn `[text](command:…)` into a link, and labels turn `$(name)` into an icon. */
export const asText = (text: string) => text.replace(/\s+/g, ' ').replace(/([\]$])\(/g, '$1\u200b(');

export function logError(error: unknown): void {
  if (isCancellation(error)) return;
  log.error(error instanceof Error && !(error instanceof InputError) ? error : messageOf(error));
}

export function showError(error: unknown): void {
  logError(error);
  if (!isCancellation(error)) void vscode.window.showErrorMessage(asText(messageOf(error)));
}

/** A link that opens a run at a token. */
export function runLink(path: string, token?: number): vscode.Uri {
  return vscode.Uri.from({ scheme: 'command', path: 'patchlight.openRun', query: JSON.stringify([path, token]) });
}
