import { html, nothing } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { cache } from 'lit/directives/cache.js';
import { messageOf } from '../../core/errors';
import type { Finished } from '../../core/inspector/protocol';
import { packedRunId, type Gallery } from '../../core/report/gallery';
import { runCount } from '../../core/report/overview';
import { readRun } from '../../core/run/file';
import '../inspect/inspector';
import { notice, tool } from '../parts/controls';
import { PageElement } from '../parts/element';
import { provenanceNote } from '../parts/provenance';
import { runHeader } from '../shell/header';
import './gallery';
import { missingNotice } from './summary';
import { textOnly } from './text-only';

async function unpack(base64: string, name: string): Promise<Finished> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
  const unzipped = new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip')));
  return {
    status: 'done',
    run: readRun(new Uint8Array(await unzipped.arrayBuffer()), name),
    labels: {},
    canRun: false,
  };
}

/** Shows the gallery, or the run that the address names: `#3` is the third worst. */
@customElement('pl-report')
export class ReportView extends PageElement {
  gallery!: Gallery;
  @state() private opened?: { index: number; state?: Finished; error?: string };

  private get alone(): boolean {
    return runCount(this.gallery.totals) === 1;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    addEventListener('hashchange', () => void this.navigate());
    void this.navigate();
  }

  private async navigate(): Promise<void> {
    const index = this.alone ? 0 : Number(location.hash.slice(1)) - 1;
    const entry = this.gallery.entries[index];
    const packed = document.getElementById(packedRunId(index))?.textContent;
    const left = this.opened?.index;
    try {
      this.opened = entry && { index, state: packed ? await unpack(packed, entry.name) : undefined };
    } catch (error) {
      this.opened = { index, error: messageOf(error) };
    }
    await this.updateComplete;
    if (entry) scrollTo(0, 0);
    else if (left !== undefined) this.querySelector<HTMLElement>(`a[href="#${left + 1}"]`)?.focus();
  }

  protected override render() {
    if (this.alone && !this.opened) return nothing;
    return cache(this.opened ? this.run(this.opened) : html`<pl-gallery .gallery=${this.gallery}></pl-gallery>`);
  }

  private run({ index, state, error }: NonNullable<typeof this.opened>) {
    const { entries, totals } = this.gallery;
    const step = (label: string, icon: 'chevronLeft' | 'chevronRight', to: number) =>
      tool(label, () => (location.hash = `${to + 1}`), { icon, iconOnly: true, disabled: !entries[to] });
    const controls = this.alone
      ? {}
      : {
          back: tool('All runs', () => (location.hash = ''), { icon: 'arrowLeft', iconOnly: true }),
          tools: html`${step('Previous run', 'chevronLeft', index - 1)}<span class="muted figure"
              >${index + 1} of ${entries.length}</span
            >${step('Next run', 'chevronRight', index + 1)}`,
        };
    const body = state
      ? html`${runHeader(state.run, controls)}
          <main><pl-inspector .state=${state}></pl-inspector></main>`
      : textOnly(entries[index], controls);
    return html`${this.alone ? missingNotice(totals) : nothing} ${error ? notice('error', error) : nothing} ${body}
      <footer>${provenanceNote(entries[index].provenance)}</footer>`;
  }
}
