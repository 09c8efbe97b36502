// The inspector's entry in a VS Code webview.
import { messageOf } from '../core/errors';
import { connect, type Host, type View } from '../core/inspector/protocol';
import { App } from './shell/app';
import { adopt, STYLES } from './styles/styles';

declare function acquireVsCodeApi(): { postMessage(message: unknown): void };

const vscode = acquireVsCodeApi();
const app = new App();
const host = connect<Host, View>(
  {
    show: (state) => app.show(state),
    progress: (progress) => app.progress(progress),
    select: (token) => app.select(token),
    picture: () => app.picture(),
  },
  {
    post: (message) => vscode.postMessage(message),
    on: (receive) => addEventListener('message', ({ data }) => receive(data)),
  },
);
// birpc answers to any name, so Lit would take it for one of its directives, which it knows by a `_$` property.
app.host = new Proxy(host, {
  get: (rpc, name: keyof Host) => (name.startsWith('_$') ? undefined : rpc[name]),
}) as unknown as Host;

// Most actions have no result to wait for, so a refusal from the host arrives here.
addEventListener('unhandledrejection', (event) => {
  if (typeof event.reason === 'string') event.preventDefault();
  app.error = messageOf(event.reason);
});

adopt(STYLES);
document.body.append(app);
void host.ready().then((state) => app.show(state));
