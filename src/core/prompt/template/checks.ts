// Faults that a template renders without complaint, though the model would get the wrong prompt.
import type { Conversation } from '../conversation';
import { isImageName } from '../images';
import type { Problem, Range } from '../prompt';
import { error, warning, type Locate } from '../source';
import type { Input, TemplateFormat } from './format';

/** A tag that printed a variable. */
export interface Printed {
  name: string;
  range: Range;
}

/** The variable that a tag prints, unless the tag has a fallback for it. */
export function printedName(tag = ''): string | undefined {
  if (/\|\s*(default|d)\b|\s(if|or)\s/.test(tag)) return undefined;
  return /^\{\{[-~{&\s]*(?:media\s[^]*?\burl=|json\s+)?([\p{L}_][\p{L}\p{N}_]*)/u.exec(tag)?.[1];
}

/** An optional input may print as nothing, as it does in production. */
export function unbound({ name, range }: Printed, input?: Input): Problem {
  const optional = input && !input.required && input.kind !== 'image';
  const message = `“${name}” has no value${optional ? ', so it prints nothing' : ''}. Give it a default, or a value in a case.`;
  return (optional ? warning : error)('unbound-variable', message, range, { subject: name });
}

/** An image's name may be printed beside an image, but not in place of one. */
export function imagesAsText(
  printed: Printed[],
  inputs: Map<string, Input>,
  { images, messages }: Conversation,
  format: TemplateFormat,
): Problem[] {
  const shown = new Set(images.map(({ target }) => target));
  const lines = new Set(messages.flatMap(({ parts }) => parts.map((part) => part.type === 'text' && part.text.trim())));
  return printed.flatMap(({ name, range }) => {
    const { value } = inputs.get(name) ?? {};
    const text = typeof value === 'string' ? value.trim() : '';
    if (!isImageName(text) || shown.has(text) || (images.length > 0 && !lines.has(text))) return [];
    const advice = format.prompty ? 'Give the input kind: image.' : `Write {{media url=${name}}}.`;
    const message = `The model would get the name of the image in “${name}”, and not the image. ${advice}`;
    return error('image-as-text', message, range, { subject: name });
  });
}

export function unusedImages(
  names: Set<string>,
  inputs: Map<string, Input>,
  { images }: Conversation,
  locate: Locate,
): Problem[] {
  const report = images.length === 0 ? error : warning;
  return [...inputs]
    .filter(([name, { kind, value }]) => kind === 'image' && value && !names.has(name))
    .map(([name, { path }]) =>
      report('missing-image', `The image is never used; write {{${name}}} in a message.`, locate(path)),
    );
}
