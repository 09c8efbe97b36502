// Refuses, before any computing, a request that the model's context or the machine's memory cannot hold.
import { InputError } from '../../core/errors';
import type { Size } from '../../core/geometry';
import { gigabytes } from '../../core/limits';
import { sum } from '../../core/math';
import { textOf, type Request } from '../../core/run/request';
import { loadedBytes, memoryLimit } from '../model/fit';
import type { Model } from '../model/model';
import type { Prompt } from '../model/prompt';
import { sequenceBytes } from '../model/sequence';

const IMAGE_SIZES = [4096, 3072, 2048, 1536, 1024, 768, 512, 384, 256];

/** No tokenizer packs more characters than this into its average token, so longer text is refused unread. */
const MAX_CHARACTERS_A_TOKEN = 32;

/** Two float16 maps, held by the engine, by its parent, and on the way between them. */
const MAP_BYTES = 2 * 2 * 3;

const contextOf = ({ info, decoder }: Model) => `${info.id} reads at most ${decoder.spec.contextLength} tokens`;

export function checkTextLength(model: Model, request: Request): void {
  const texts = request.messages.map(({ parts }) => textOf(parts));
  const characters = sum([...texts, request.answer ?? ''].map(({ length }) => length));
  if (characters > MAX_CHARACTERS_A_TOKEN * model.decoder.spec.contextLength) {
    throw new InputError(
      `${request.name}: it takes ${characters} characters, and ${contextOf(model)}. Shorten the text.`,
    );
  }
}

/** `imageTokens` has a count for each image. */
function runBytes(
  { decoder: { spec }, family, weightBytes }: Model,
  tokens: number,
  imageTokens: number[],
  answerTokens: number,
) {
  const tower = (family.towerBytes ?? 0) * Math.max(0, ...imageTokens);
  const maps = MAP_BYTES * answerTokens * spec.layers.length * sum(imageTokens);
  return loadedBytes(weightBytes) + tower + sequenceBytes(spec, tokens, sum(imageTokens), answerTokens) + maps;
}

/** The answer has `given` tokens for certain, and `most` at most. */
export function checkRoom(
  model: Model,
  request: Request,
  prompt: Prompt,
  sizes: Size[],
  answer: { given: number; most: number },
): void {
  const plansAt = (imageSize: number) => prompt.images.map(({ index }) => model.family.plan(sizes[index], imageSize));
  const plans = prompt.images.map(({ plan }) => plan);
  const obstacle = (tokens: number, images: typeof plans) => {
    const needed = tokens + Math.max(1, answer.given);
    if (needed > model.decoder.spec.contextLength) return `it takes ${needed} tokens, and ${contextOf(model)}`;
    const bytes = runBytes(
      model,
      tokens,
      images.map(({ layout }) => layout.tokens),
      answer.most,
    );
    if (bytes <= memoryLimit()) return undefined;
    return `its ${tokens} tokens need about ${gigabytes(bytes)} of memory, and there is ${gigabytes(memoryLimit())}`;
  };
  const cause = obstacle(prompt.ids.length, plans);
  if (!cause) return;

  const tokensOf = (images: typeof plans) => sum(images.map(({ text }) => model.tokenizer.encode(text).length));
  const rest = prompt.ids.length - tokensOf(plans);
  const fitting = IMAGE_SIZES.find((size) => !obstacle(rest + tokensOf(plansAt(size)), plansAt(size)));
  throw new InputError(
    `${request.name}: ${cause}. ${fitting ? `An image size of ${fitting} would fit.` : 'Shorten the prompt.'}`,
  );
}
