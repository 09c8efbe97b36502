import { html } from 'lit';
import { bars, type Bar } from '../parts/bars';
import { section } from '../parts/controls';
import { visible } from '../parts/format';
import type { Inspection } from './inspection';

/** The likeliest tokens at the selection's start. Choosing one goes on from there as a new run. */
export function alternativesSection({ run, engine, selected: { first } }: Inspection) {
  const token = run.tokens[first];
  const listed = token.alternatives.some(({ id }) => id === token.id);
  const rows = [...token.alternatives, ...(listed ? [] : [token])].map(({ id, text, logprob }): Bar => {
    const taken = id === token.id;
    const act = () => void engine?.continueWith(first, id);
    return {
      label: html`<code>${first > 0 && /^[a-z]/i.test(text) ? '…' : ''}${visible(text)}</code
        >${taken ? html` <span class="muted">in the answer</span>` : ''}`,
      share: Math.exp(logprob),
      emphasised: taken,
      action: engine && !taken ? { hint: `Go on from “${visible(text)}” as a new run`, act } : undefined,
    };
  });
  return section('Alternatives', bars('Alternatives', rows), {
    open: true,
    aside: engine && 'choose one to go on from it',
  });
}
