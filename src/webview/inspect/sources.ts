import { html, nothing } from 'lit';
import { mean } from '../../core/math';
import { tokensOf } from '../../core/run/maps';
import type { Run, Source } from '../../core/run/run';
import { clip, plural } from '../../core/text';
import { bars, type Bar } from '../parts/bars';
import { section } from '../parts/controls';
import { finePercent } from '../parts/format';
import type { Inspection } from './inspection';

/** A long prompt lists the lines that a word drew on most. */
const MOST_LINES = 10;

function nameOf(source: Source, { images }: Run) {
  switch (source.kind) {
    case 'image':
      return `Image${images.length > 1 ? ` ${source.image + 1}` : ''}: ${images[source.image].source.split('/').at(-1)}`;
    case 'text':
      return `“${clip(source.text.trim(), 200)}”`;
    case 'answer':
      return 'The answer so far';
    case 'template':
      return html`<span class="muted">Chat template</span>`;
  }
}

/** The share of a word's attention on each image, each line of the prompt and the answer so far. */
export function sourcesSection(view: Inspection) {
  const { run, host, selected } = view;
  const all = run.sources.map((source, i) => ({
    source,
    share: mean(tokensOf(selected).map((token) => run.tokens[token].shares[i])),
  }));
  const minor = all
    .filter(({ source }) => source.kind === 'text')
    .sort((a, b) => b.share - a.share)
    .slice(MOST_LINES);
  const left = new Set(minor);

  const rows = all
    .filter((item) => !left.has(item))
    .map(({ source, share }): Bar => {
      const line = 'line' in source && run.request.origin ? source.line : undefined;
      return {
        label: html`${line === undefined ? nothing : html`<span class="line-number">Line ${line + 1}</span>`}${nameOf(source, run)}`,
        share,
        figure: share < 0.001 ? '<0.1%' : finePercent(share),
        action:
          host && line !== undefined
            ? { hint: `Go to line ${line + 1}`, act: () => void host.revealLine(line) }
            : undefined,
      };
    });
  if (minor.length > 0)
    rows.push({
      label: plural(minor.length, 'other line'),
      share: minor.length * mean(minor.map(({ share }) => share)),
    });
  return section('Drew on', bars('Share of attention', rows), { open: true, aside: 'attention while choosing it' });
}
