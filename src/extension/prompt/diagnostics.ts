import * as vscode from 'vscode';
import { problemsOf } from '../../core/prompt/parse';
import type { Problem } from '../../core/prompt/prompt';
import { isError, rangeInAnswer } from '../../core/prompt/source';
import type { App } from '../app';
import { debounce } from '../debounce';
import { looksLikePrompt } from '../documents';
import type { Doubt, History } from '../history';
import { logError, runLink } from '../messages';
import { toRange } from '../workspace';
import { lastResult, type Analysis, type KeyedCase } from './analysis';

const { Error: ERROR, Warning: WARNING } = vscode.DiagnosticSeverity;

function diagnostic(range: vscode.Range, message: string, severity: number, code: vscode.Diagnostic['code']) {
  return Object.assign(new vscode.Diagnostic(range, message, severity), { source: 'Patchlight', code });
}

export const problemDiagnostic = (problem: Problem) =>
  diagnostic(toRange(problem.range), problem.message, isError(problem) ? ERROR : WARNING, problem.code);

/** On its words when the answer is in the file, or else on the case's first line or its image. */
function placeOf(doubt: Doubt, { answer, range, images }: KeyedCase, document: vscode.TextDocument): vscode.Range {
  if (answer)
    return toRange(
      rangeInAnswer(document.getText(), { ...answer, text: answer.text.trimStart() }, doubt) ?? answer.range,
    );
  if (range.start.line === 0 && images.length > 0) return toRange(images[0].range);
  return toRange(range).intersection(document.lineAt(range.start.line).range)!;
}

/** The doubtful objects of each case's last run. An edit to the case withdraws them. */
export function doubtsIn(document: vscode.TextDocument, { cases, root }: Analysis, history: History) {
  return cases.flatMap((each) => {
    const last = lastResult(history, each, root);
    return (last && !last.stale ? last.doubts : []).map((doubt) => {
      const code = { value: 'inspect', target: runLink(last!.path, doubt.token) };
      return {
        doubt,
        path: last!.path,
        diagnostic: diagnostic(placeOf(doubt, each, document), doubt.message, WARNING, code),
      };
    });
  });
}

export function registerDiagnostics({ analyses, history }: App): vscode.Disposable[] {
  const collection = vscode.languages.createDiagnosticCollection('patchlight');

  async function check(document: vscode.TextDocument) {
    const { version } = document;
    const analysis = await analyses.of(document);
    if (document.isClosed || document.version !== version) return;
    if (!analysis) return collection.delete(document.uri);
    const doubts = doubtsIn(document, analysis, history).map(({ diagnostic }) => diagnostic);
    collection.set(document.uri, [...problemsOf(analysis).map(problemDiagnostic), ...doubts]);
  }

  const concerns = (document: vscode.TextDocument) => collection.has(document.uri) || looksLikePrompt(document);
  const checkAll = debounce(() =>
    Promise.all(vscode.workspace.textDocuments.filter(concerns).map(check)).catch(logError),
  );
  checkAll();
  return [
    collection,
    history.onDidChange(checkAll),
    analyses.onDidChange(checkAll),
    vscode.workspace.onDidOpenTextDocument((document) => concerns(document) && checkAll()),
    vscode.workspace.onDidChangeTextDocument(({ document }) => concerns(document) && checkAll()),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => collection.delete(uri)),
  ];
}
