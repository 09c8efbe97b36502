import { html } from 'lit';
import { setupText, type Provenance } from '../../core/report/provenance';

export function provenanceNote(provenance: Provenance) {
  return html`<div class="provenance">
    <p>${setupText(provenance)}</p>
    <p>Prompt SHA-256 <code>${provenance.promptHash}</code></p>
    ${provenance.imageHashes.map((hash) => html`<p>Image SHA-256 <code>${hash}</code></p>`)}
  </div>`;
}
