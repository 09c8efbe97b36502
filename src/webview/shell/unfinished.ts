// The views before there is a run: empty, running, failed and cancelled.
import { html, nothing } from 'lit';
import type { LiveRun } from '../../core/inspector/live';
import type { Finished, Host, InspectorState } from '../../core/inspector/protocol';
import { modelName } from '../../core/run/models';
import { smallerSize, tokenCount } from '../inspect/model-input';
import { button } from '../parts/controls';
import { count } from '../parts/format';
import { icon, type Icon } from '../parts/icons';
import { progressBar, progressText } from '../parts/progress';
import { photo, photos } from '../picture/photo';
import { header } from './header';

type Unfinished = Exclude<InspectorState, Finished | { status: 'empty' }>;

function placeholder(symbol: Icon, title: string, body: unknown) {
  return html`<div class="placeholder ${symbol}">
    ${icon(symbol)}
    <h2>${title}</h2>
    ${body}
  </div>`;
}

export function emptyView(host: Host) {
  const body = html`<p class="muted">
      Choose Run above a prompt file to see which words of the answer the image does not support, and where the model
      looked.
    </p>
    ${button('Describe and check an image', () => void host.chooseImage(), { primary: true })}`;
  return html`<main>${placeholder('fileMedia', 'No run yet', body)}</main>`;
}

function preparing({ progress }: LiveRun) {
  const once = progress?.stage === 'download' || progress?.stage === 'convert';
  const body = html`<div class="meter">${progressBar('Progress', progress)}</div>
    <p class="figure">${progressText(progress)}</p>
    ${once ? html`<p class="muted">This happens once. The model then runs on this machine, offline.</p>` : nothing}`;
  return placeholder(once ? 'cloudDownload' : 'beaker', 'Getting the model ready', body);
}

/** The engine names a size when a picture is too large for the model or the memory. */
function fittingSize(message: string, host: Host) {
  const size = Number(/image size of (\d+) would fit/i.exec(message)?.[1]);
  return size ? button(`Run at ${count(size)} pixels`, () => void host.rerun(size), { primary: true }) : undefined;
}

function ending(state: Unfinished, host: Host) {
  const retry = button('Run again', () => void host.rerun(), { primary: true });
  return state.status === 'failed'
    ? placeholder(
        'error',
        'The run failed',
        html`<p class="message" role="alert">${state.message}</p>
          ${fittingSize(state.message, host) ?? retry}`,
      )
    : placeholder(
        'circleSlash',
        'Cancelled',
        html`<p class="muted">Nothing was checked.</p>
          ${retry}`,
      );
}

export function unfinishedView(state: Unfinished, host: Host) {
  const { name, model, progress, images, promptTokens, answer } = state.live;
  const running = state.status === 'running';
  const top = {
    title: name,
    facts: [modelName(model)],
    tools: running ? button('Cancel', () => host.cancel()) : nothing,
  };
  if (promptTokens === undefined)
    return html`${header(top)}
      <main>${running ? preparing(state.live) : ending(state, host)}</main>`;

  const status = html`${running ? html`<span class="verdict" role="status">${progressText(progress)}…</span>` : nothing}
    <span class="muted">${tokenCount(images, promptTokens)}</span>${smallerSize(images, host)}`;
  return html`${header({ ...top, status })}
    <main>
      ${running ? html`<div class="top-progress">${progressBar('Progress', progress)}</div>` : nothing}
      <div class="panes ${images.length > 0 ? '' : 'single'}">
        <div class="text">
          <div class="pane-bar"><h2 class="heading">Answer</h2></div>
          <div class="words live ${running ? 'streaming' : ''}" dir="auto" .textContent=${answer.trimStart()}></div>
          ${running ? nothing : ending(state, host)}
        </div>
        <div class="picture">
          <div class="pane-bar"><h2 class="heading">${images.length > 1 ? 'Images' : 'Image'}</h2></div>
          ${photos(images.map((image) => photo(image)))}
        </div>
      </div>
    </main>`;
}
