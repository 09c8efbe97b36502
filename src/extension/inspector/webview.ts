import { randomBytes } from 'node:crypto';
import * as vscode from 'vscode';
import { inspectorPage } from '../../core/inspector/page';
import { connect, type Host, type View } from '../../core/inspector/protocol';

/** Loads the inspector into a panel, and returns the line to it. The page can load its one script and nothing else. */
export function attach(panel: vscode.WebviewPanel, extensionUri: vscode.Uri, host: Host) {
  const { webview } = panel;
  const dist = vscode.Uri.joinPath(extensionUri, 'dist');
  const script = webview.asWebviewUri(vscode.Uri.joinPath(dist, 'webview.js')).toString();
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [dist] };
  webview.html = inspectorPage(script, randomBytes(16).toString('hex'));

  let open = true;
  panel.onDidDispose(() => (open = false));
  return connect<View, Host>(host, {
    // The clone turns Buffers, which VS Code would send as JSON, into plain typed arrays.
    post: (message: unknown) => open && webview.postMessage(structuredClone(message)),
    on: (listener) => webview.onDidReceiveMessage(listener),
  });
}
