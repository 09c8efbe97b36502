import type { Detector, Verdict } from '../../core/detect/detector';
import { questionOf } from '../../core/detect/labels';
import { findMentions, type FoundMention } from '../../core/detect/mentions';
import type { Observation, SelfCheck } from '../../core/detect/observation';
import { peakOf } from '../../core/detect/peak';
import { CONTROLS } from '../../core/detect/training-free';
import { InputError } from '../../core/errors';
import { toFloat16 } from '../../core/float16';
import type { Span } from '../../core/geometry';
import type { Request } from '../../core/run/request';
import type { Mention } from '../../core/run/run';
import type { Model } from '../model/model';
import type { Keep } from '../protocol';
import type { Transcript } from '../text/transcript';
import type { Answer } from './answer';
import type { Job } from './job';
import type { Prepared } from './prepare';
import { Probe } from './probe';

export interface Detection {
  mentions: Mention[];
  unchecked?: string;
  evidence: Uint16Array;
  /** Empty unless they were asked for. */
  observations: Observation[];
  controls: SelfCheck[];
}

/** Bounds on the mentions that are observed together: the length of their step, and their per-head attention values. */
const MAX_GROUP = 12;
const MAX_GROUP_VALUES = 2 ** 23;

const NO_IMAGE = 'The prompt has no image, so there is nothing to check the answer against.';

/** Widens a span to whole tokens, which are what can be scored, and drops the white space around it. */
function snap({ name }: Request, transcript: Transcript, span: Span): Span {
  const { text, spans } = transcript;
  const trim = ({ start, end }: Span) => {
    const part = text.slice(start, end);
    return { start: end - part.trimStart().length, end: start + part.trimEnd().length };
  };
  if (span.end > text.length || !text.slice(span.start, span.end).trim()) {
    throw new InputError(
      `${name}: the span ${span.start}:${span.end} marks no word of the answer, which has ${text.length} characters`,
    );
  }
  const { first, last } = transcript.tokensOf(trim(span));
  return trim({ start: spans[first].start, end: spans[last].end });
}

/** Yields each mention's observation, in order. */
async function* observe(model: Model, probe: Probe, answer: Answer, mentions: FoundMention[], patches: number) {
  if (mentions.length === 0) return;
  const tokens = mentions.map((mention) => answer.transcript.tokensOf(mention).first);
  // A yes stands for the object that was asked about.
  const lens = await probe.lens(
    mentions.map(({ kind, object }, i) =>
      kind === 'answer' ? model.tokenizer.continuation('a', ` ${object}`)[0] : answer.choices[tokens[i]].id,
    ),
  );
  const valuesEach = 4 * model.info.layers * model.info.heads * patches;
  const size = Math.max(1, Math.min(MAX_GROUP, Math.floor(MAX_GROUP_VALUES / valuesEach)));
  for (let first = 0; first < mentions.length; first += size) {
    const group = tokens.slice(first, first + size);
    const checks = await probe.selfCheck(mentions.slice(first, first + size));
    const views = await probe.view(group.flatMap((token) => answer.rows.slice(token, token + 2)));
    yield* group.map((index, i): Observation => {
      const { logprob, entropy, alternatives } = answer.choices[index];
      const margin = Math.exp(alternatives[0].logprob) - Math.exp(alternatives[1].logprob);
      const answerLength = answer.choices.length;
      return {
        pre: views[2 * i],
        post: views[2 * i + 1],
        check: checks[i],
        lens: lens[first + i],
        index,
        answerLength,
        logprob,
        entropy,
        margin,
      };
    });
  }
}

/** Finds the answer's mentions and gives each its verdict. */
export async function detect(
  model: Model,
  prepared: Prepared,
  answer: Answer,
  job: Job,
  detector: Detector,
  keep: Keep,
): Promise<Detection> {
  const { request } = job;
  const { images, sequence } = prepared;
  const { transcript } = answer;
  if (images.length === 0)
    return { mentions: [], unchecked: NO_IMAGE, evidence: new Uint16Array(), observations: [], controls: [] };

  const spans = (request.spans ?? []).map((span) => snap(request, transcript, span));
  const { mentions: found, unchecked } = findMentions(transcript.text, questionOf(request.messages), spans, keep.only);
  const firstOf = (mention: FoundMention) =>
    mention.kind === 'object'
      ? found.find(({ kind, object }) => kind === 'object' && object === mention.object)!
      : mention;
  const firsts = found.filter((mention) => firstOf(mention) === mention);

  const probe = new Probe(model, prepared, job.signal);
  const controlWords = keep.controls ? CONTROLS : detector.controls;
  const controls =
    firsts.length && controlWords.length
      ? await probe.selfCheck(controlWords.map((object) => ({ text: object, object, kind: 'object' })))
      : [];

  const patches = sequence.prompt.gridSlots.length;
  const judged = new Map<FoundMention, { verdict: Verdict; observation?: Observation }>();
  for await (const observation of observe(model, probe, answer, firsts, patches)) {
    const mention = firsts[judged.size];
    judged.set(mention, {
      verdict: detector.assess(mention, observation, { controls, images }),
      observation: keep.observations ? observation : undefined,
    });
  }

  const evidence = new Uint16Array(found.length * patches);
  const mentions = found.map((mention, i): Mention => {
    const { evidence: map, ...verdict } = judged.get(firstOf(mention))!.verdict;
    evidence.set(toFloat16(map), i * patches);
    return { ...mention, token: transcript.tokensOf(mention).first, ...verdict, focus: peakOf(map, images) };
  });
  const observations = found.flatMap((mention) => judged.get(firstOf(mention))!.observation ?? []);
  return { mentions, unchecked, evidence, observations, controls };
}
