import { html, nothing } from 'lit';
import { modelName } from '../../core/run/models';
import type { Run } from '../../core/run/run';
import { SCOPE, verdictOf } from '../../core/run/verdict';
import { notice } from '../parts/controls';
import { seconds } from '../parts/format';
import { verdictBadge } from '../parts/risk';

interface Header {
  title: string;
  facts: string[];
  /** Before the title, and at the end of its line. */
  back?: unknown;
  tools?: unknown;
  status?: unknown;
}

export function header({ title, facts, back, tools, status }: Header) {
  return html`<header>
    <div class="title-bar">
      ${back}
      <div class="titles">
        <h1 title=${title}>${title}</h1>
        <span class="muted">${facts.join(' · ')}</span>
      </div>
      <div class="tools">${tools}</div>
    </div>
    ${status ? html`<div class="status">${status}</div>` : nothing}
  </header>`;
}

export function modelLabel({ model }: Run): string {
  return modelName(model.id) + (model.adapter ? ` + ${modelName(model.adapter.id)}` : '');
}

export function runHeader(run: Run, controls: Pick<Header, 'back' | 'tools'>) {
  const { request, model, detector, timings, unchecked } = run;
  const facts = [
    modelLabel(run),
    `${model.precision} on local ${model.device === 'cpu' ? 'CPU' : 'GPU'}`,
    seconds(timings.totalMs),
    ...(request.banned?.length ? [`without “${request.banned.join('”, “')}”`] : []),
  ];
  const calibration = detector.calibrated || unchecked ? '' : 'Uncalibrated for this run. ';
  const status = html`${verdictBadge(verdictOf(run))}<span class="muted">${calibration}${SCOPE}</span>`;
  return html`${header({ title: request.name, facts, status, ...controls })}
  ${unchecked ? notice('warning', unchecked) : nothing}`;
}
