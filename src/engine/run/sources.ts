import type { Request } from '../../core/run/request';
import type { Source } from '../../core/run/run';
import type { Model } from '../model/model';
import type { Prompt } from '../model/prompt';
import { Transcript } from '../text/transcript';

/** What a token can draw on, and which of those each prompt position belongs to. The answer is the last source. */
export function sourcesOf(
  { tokenizer }: Model,
  request: Request,
  prompt: Prompt,
): { sources: Source[]; owners: Int32Array } {
  const sources: Source[] = [];
  const owners = new Int32Array(prompt.ids.length).fill(-1);
  const images = [...prompt.images];
  const patches = new Set(prompt.slotPositions);
  const textPositions = [...prompt.ids.keys()].filter((position) => !patches.has(position));
  const transcript = Transcript.of(
    tokenizer,
    textPositions.map((position) => prompt.ids[position]),
  );

  let cursor = 0;
  for (const part of request.messages.flatMap(({ parts }) => parts)) {
    if (part.type === 'image') {
      const { firstSlot, plan } = images.shift()!;
      for (const position of prompt.slotPositions.slice(firstSlot, firstSlot + plan.layout.tokens))
        owners[position] = sources.length;
      sources.push({ kind: 'image', image: part.image, line: part.line });
      continue;
    }
    const text = part.text.trim();
    const start = text ? transcript.text.indexOf(text, cursor) : -1;
    if (start < 0) continue;
    cursor = start + text.length;
    const { first, last } = transcript.tokensOf({ start, end: cursor });
    for (const position of textPositions.slice(first, last + 1)) owners[position] = sources.length;
    sources.push({ kind: 'text', text, line: part.line });
  }
  const template = sources.push({ kind: 'template' }) - 1;
  sources.push({ kind: 'answer' });
  return { sources, owners: owners.map((owner) => (owner < 0 ? template : owner)) };
}
