import type { FoundMention } from '../../core/detect/mentions';
import type { Span } from '../../core/geometry';
import type { ObservedRun } from '../../engine/protocol';
import { classWords, type Vocabulary } from '../datasets/chair';
import type { Case, Example } from '../datasets/dataset';
import type { Answer } from './record';

const overlap = (a: Span, b: Span) => a.start < b.end && b.start < a.end;

/** Joins what the engine saw of an answer with the truth. Unlabelled and repeated mentions are dropped. */
export function labelAnswer(observed: ObservedRun, asked: Case, example: Example, vocabulary?: Vocabulary): Answer {
  const { run, observations } = observed;
  const words = vocabulary && classWords(run.answer, vocabulary);
  const categoryOf = (mention: FoundMention) => {
    if (asked.asks) return mention.kind === 'answer' ? asked.asks : undefined;
    if (words && mention.kind === 'answer') return vocabulary.get(mention.object);
    return words ? words.findLast((word) => overlap(word, mention))?.category : mention.object;
  };

  const mentions = run.mentions.flatMap((mention, i) => {
    const { text, start, end, object, kind } = mention;
    const category = categoryOf(mention);
    const same = run.mentions.filter((other) => other.object === object && other.kind === kind);
    if (!category || !Object.hasOwn(example.present, category) || same[0] !== mention) return [];
    const boxes = Object.hasOwn(example.boxes, category) ? example.boxes[category] : [];
    const invented = !example.present[category];
    return [
      { text, start, end, object, kind, category, invented, repeats: same.length, boxes, observation: observations[i] },
    ];
  });
  const chair = words?.map((word) => ({
    category: word.category,
    invented: !example.present[word.category],
    found: run.mentions.some((mention) => overlap(word, mention)),
  }));

  return {
    group: asked.group,
    prompt: asked.prompt,
    answer: run.answer,
    ...(asked.asks ? { expected: example.present[asked.asks] } : { chair }),
    mentions,
  };
}
