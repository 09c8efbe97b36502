import type * as vscode from 'vscode';
import type { History } from './history';
import type { Analyses } from './prompt/analysis';
import type { Runner } from './runner';

/** What the surfaces share. */
export interface App {
  context: vscode.ExtensionContext;
  runner: Runner;
  history: History;
  analyses: Analyses;
}
