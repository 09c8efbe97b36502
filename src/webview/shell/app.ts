import { html, nothing } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { advance } from '../../core/inspector/live';
import { ArrivingMaps } from '../../core/inspector/map-transfer';
import type { Finished, Host, InspectorState, View } from '../../core/inspector/protocol';
import { provenanceOf } from '../../core/report/provenance';
import type { Progress } from '../../core/run/progress';
import '../compare/comparison';
import '../inspect/inspector';
import type { Inspector } from '../inspect/inspector';
import { notice, tool } from '../parts/controls';
import { PageElement } from '../parts/element';
import { progressBar, progressText } from '../parts/progress';
import { provenanceNote } from '../parts/provenance';
import { header, runHeader } from './header';
import { snapshot } from './snapshot';
import { emptyView, unfinishedView } from './unfinished';

/** The inspector in VS Code: whatever state the host is in. */
@customElement('pl-app')
export class App extends PageElement implements View {
  host!: Host;
  @state() private state?: InspectorState;
  /** Why the host refused the last action. */
  @state() error?: string;
  /** An experiment may first have to fetch its model. */
  @state() private preparing?: Progress;

  private arriving?: ArrivingMaps;

  show(state: InspectorState): void {
    if (state.status !== this.state?.status) scrollTo(0, 0);
    this.error = this.preparing = undefined;
    const run = state.status === 'done' ? state.run : undefined;
    // A new label brings the same run again.
    if (run?.createdAt !== this.arriving?.run.createdAt || run?.answer !== this.arriving?.run.answer) {
      this.arriving = run && new ArrivingMaps(run);
      if (this.arriving) void this.receive(this.arriving);
    }
    this.state = state.status === 'done' ? { ...state, run: { ...state.run, maps: this.arriving!.maps } } : state;
  }

  private async receive(arriving: ArrivingMaps): Promise<void> {
    await new Promise((resolve) => setTimeout(resolve)); // The first paint says which maps it needs.
    try {
      while (this.arriving === arriving && arriving.missing.size > 0) {
        await arriving.fetchNext((piece) => this.host.mapPiece(piece));
        this.requestUpdate();
      }
    } catch (error) {
      if (this.arriving === arriving) throw error;
    }
  }

  progress(progress: Progress): void {
    if (this.state?.status === 'running') this.state = { status: 'running', live: advance(this.state.live, progress) };
    else
      this.preparing =
        'model' in progress && 'done' in progress && progress.done < progress.total ? progress : undefined;
  }

  select(token: number): void {
    void this.updateComplete.then(() => this.querySelector<Inspector>('pl-inspector')?.select(token));
  }

  picture(): Promise<Uint8Array> {
    return snapshot(this);
  }

  protected override render() {
    const { state, host, error, preparing } = this;
    if (!state) return nothing;
    const view =
      state.status === 'empty'
        ? emptyView(host)
        : state.status === 'done'
          ? this.finished(state)
          : unfinishedView(state, host);
    const dismiss = tool('Dismiss', () => (this.error = undefined), { icon: 'close', iconOnly: true });
    return html`${view}
      <div class="toasts action">
        ${preparing ? notice('info', progressText(preparing)) : nothing}
        ${error ? notice('error', error, dismiss) : nothing}
      </div>`;
  }

  private finished(state: Finished) {
    const { host, arriving } = this;
    const missing = arriving!.missing.size;
    const { run, baseline, canRun } = state;
    const exporting = tool('Export', () => void host.exportRun(), { icon: 'export' });
    const footer = html`<footer class="snapshot-only">
      ${[baseline, run].map((side) => side && provenanceNote(provenanceOf(side)))}
    </footer>`;
    if (baseline) {
      const tools = [exporting, tool('Close comparison', () => void host.closeComparison(), { icon: 'close' })];
      return html`${header({ title: 'Comparison', facts: [run.request.name], tools })}
        <main>
          ${missing > 0 ? progressBar('Loading the maps') : html`<pl-comparison .baseline=${baseline} .run=${run} .engine=${canRun ? host : undefined}></pl-comparison>`}
        </main>
        ${footer}`;
    }
    const tools = [
      canRun ? tool('Run again', () => void host.rerun(), { icon: 'debugRerun' }) : nothing,
      tool('Compare', () => void host.compare(), { icon: 'gitCompare' }),
      exporting,
    ];
    return html`${runHeader(run, { tools })}
      <main><pl-inspector .host=${host} .state=${state} .arriving=${arriving} .missing=${missing}></pl-inspector></main>
      ${footer}`;
  }
}
