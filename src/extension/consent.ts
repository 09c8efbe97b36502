import * as vscode from 'vscode';
import { shownUrl } from '../engine/input/download';

const SETTING = 'allowedImageHosts';

/** Hosts allowed in this window, and questions still open, so that cases that run together ask once. */
const answers = new Map<string, Promise<boolean>>();

/** Asks before an image is fetched. The setting's scope is the machine, so a workspace cannot answer for the user. */
export function allowUrl(url: URL): Promise<boolean> {
  if (!answers.has(url.host)) {
    const answer = ask(url);
    answers.set(url.host, answer);
    void answer.then((allowed) => allowed || answers.delete(url.host));
  }
  return answers.get(url.host)!;
}

async function ask(url: URL): Promise<boolean> {
  const settings = vscode.workspace.getConfiguration('patchlight');
  const hosts = settings.get<string[]>(SETTING, []);
  if (hosts.some((host) => host.toLowerCase() === url.host)) return true;

  const [once, always] = ['Allow in This Window', 'Always Allow'];
  const detail = `The prompt names ${shownUrl(url)}. That server will see the request.`;
  const question = `Fetch images from ${url.host}?`;
  const choice = await vscode.window.showWarningMessage(question, { modal: true, detail }, once, always);
  if (choice === always) await settings.update(SETTING, [...hosts, url.host], vscode.ConfigurationTarget.Global);
  return choice !== undefined;
}
