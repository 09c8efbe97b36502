import { html, nothing } from 'lit';
import { fromFloat16 } from '../../core/float16';
import { middleLayers, summarise } from '../../core/grounding/layers';
import { mean } from '../../core/math';
import { mapOffset, mentionAt } from '../../core/run/maps';
import type { Run } from '../../core/run/run';
import { percent, riskLevel, riskText } from '../../core/run/verdict';
import { choice, link, type Choices } from '../parts/controls';
import { decimal, finePercent } from '../parts/format';
import { words, type Word } from '../parts/words';
import { heatScale, placeOn } from '../picture/scale';
import type { Inspection, Tint } from './inspection';
import { middleRange } from './shown-map';

const TINTS: Choices<Tint> = {
  risk: ['Risk', 'Mark each object by the risk that it is not in the image'],
  cgc: ['CGC', 'Cross-modal Grounding Consistency: high means that some patch resembles the token'],
  ads: ['ADS', 'Attention Dispersion Score: high means scattered attention'],
  probability: ['Probability', 'How likely the model found each token'],
};

/** A value for every token. */
interface Measure {
  name: string;
  values: number[];
  format: (value: number) => string;
}

const textOf = ({ answer, tokens }: Run, token: number) => answer.slice(tokens[token].start, tokens[token].end);

function marked(view: Inspection): Word[] {
  const { run } = view;
  const current = view.mentionOf(view.selected);
  const { threshold } = run.detector;
  const mentions = run.tokens.map((_, token) => mentionAt(run, token));
  return mentions.map((mention, token) => ({
    text: textOf(run, token),
    ...(mention && {
      mark: `mention ${riskLevel(mention, threshold)} ${mention === current ? 'current' : ''}`,
      continues: mentions[token - 1] === mention,
      badge: mention.flagged && mentions[token + 1] !== mention ? riskText(mention, threshold) : undefined,
      note: `${mention.flagged ? 'doubtful, ' : ''}risk ${riskText(mention, threshold)}`,
    }),
  }));
}

function measureOf({ run, tint, patch, row, mode, layer }: Inspection): Measure | undefined {
  const { layers } = run.model;
  const middle = `layers ${middleRange(layers)}`;
  if (patch !== undefined) {
    const chosen = mode === 'evidence' ? middleLayers(layers) : [layer];
    const attention = (token: number) =>
      Uint16Array.from(chosen, (at) => run.maps.attention[mapOffset(run, token, row, at) + patch]);
    const name = `Attention on the chosen patch, ${mode === 'evidence' ? middle : `layer ${layer + 1}`}`;
    return { name, values: run.tokens.map((_, token) => mean(fromFloat16(attention(token)))), format: finePercent };
  }
  if (tint === 'risk') return undefined;
  if (tint === 'probability')
    return { name: 'Probability', values: run.tokens.map(({ logprob }) => Math.exp(logprob)), format: percent };
  return {
    name: `${TINTS[tint][0]}, ${middle}`,
    values: run.tokens.map((token) => summarise(token[tint][row])),
    format: decimal,
  };
}

function tinted(view: Inspection, { name, values, format }: Measure) {
  const scale = heatScale(values);
  return {
    list: values.map((value, token) => ({
      text: textOf(view.run, token),
      tint: placeOn(scale, value),
      note: format(value),
    })),
    key: html`<div class="tint-key">
      <span class="muted">${name}</span>
      ${view.patch === undefined ? nothing : link('Clear', () => view.set({ patch: undefined }))}
      <span class="legend">${format(scale.low)}<span class="ramp tint"></span>${format(scale.high)}</span>
    </div>`,
  };
}

export function answer(view: Inspection) {
  const { run, selected, tint, patch } = view;
  const measure = measureOf(view);
  const { list, key } = measure ? tinted(view, measure) : { list: marked(view), key: nothing };
  // An object is judged at its first token. Once it is selected, its other tokens can be too.
  const target = (token: number) => {
    const mention = mentionAt(run, token);
    return mention?.kind === 'object' && mention !== view.mentionOf(selected) ? mention.token : token;
  };
  const choices =
    run.images.length > 0 ? TINTS : ({ risk: TINTS.risk, probability: TINTS.probability } as typeof TINTS);
  return html`
    <div class="pane-bar">
      <h2 class="heading">${run.finish === 'given' ? 'Given answer' : 'Answer'}</h2>
      ${choice('Colour the answer by', choices, patch === undefined ? tint : undefined, (tint) => view.set({ tint, patch: undefined }))}
    </div>
    ${words('Answer', list, {
      selected,
      onPick: (token, extend) => view.select(extend ? token : target(token), extend),
      onDrag: ({ first, last }) => view.set({ anchor: first, cursor: last, hovered: undefined }),
      onHover: (token) => view.set({ hovered: token === undefined ? undefined : target(token) }),
    })}
    ${run.finish === 'length' ? html`<p class="muted small">Cut off at the limit of ${run.request.settings.maxTokens} tokens.</p>` : nothing}
    ${key}
  `;
}
