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
app.host = host as unknown as Host;

// Most actions have no result to wait for, so a refusal from the host arrives here.
addEventListener('unhandledrejection', (event) => {
  event.preventDefault();
  app.error = messageOf(event.reason);
});

adopt(STYLES);
document.body.append(app);
void host.ready().then((state) => app.show(state));
