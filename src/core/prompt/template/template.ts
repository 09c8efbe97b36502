import { messageOf } from '../../errors';
import { Conversation } from '../conversation';
import type { FrontMatter } from '../front-matter';
import { isImageName, isInlineImage } from '../images';
import type { Problem, Range } from '../prompt';
import { error, Fatal, isRecord, warning, type Path } from '../source';
import { Budget, OverBudget } from './budget';
import type { Input, RenderContext, TemplateFormat } from './format';
import { END, INSERT, markTemplate, withoutMarks, type Insert } from './marks';
import { OutputReader } from './output';

/** The variable that a tag prints, unless the tag has a fallback for it. */
function printedName(tag = ''): string | undefined {
  if (/\|\s*(default|d)\b|\s(if|or)\s/.test(tag)) return undefined;
  return /^\{\{[-~{&\s]*(?:media\s[^]*?\burl=|json\s+)?([\p{L}_][\p{L}\p{N}_]*)/u.exec(tag)?.[1];
}

/** A prompt's body, compiled once for all its cases. */
export class Template {
  /** Every word inside a tag, which includes each variable. */
  readonly names: Set<string>;
  private readonly body: string;
  private readonly budget = new Budget();
  private readonly tags: Map<number, string>;
  private readonly render: (context: RenderContext) => string;

  constructor(
    private readonly matter: FrontMatter,
    private readonly format: TemplateFormat,
  ) {
    const { source, bodyStart } = matter;
    this.body = withoutMarks(source.text.slice(bodyStart));
    const fault = format.language.fault(this.body);
    if (fault) {
      const range = source.range(bodyStart + fault.start, bodyStart + fault.end);
      throw new Fatal('syntax', `The template is not valid. ${fault.message}.`, range);
    }
    const { text, tags } = markTemplate(this.body, bodyStart, format.language);
    this.tags = tags;
    this.names = new Set(
      this.body
        .match(format.language.tag)
        ?.join(' ')
        .match(/[\p{L}\p{N}_]+/gu),
    );
    try {
      this.render = format.language.compile(text);
    } catch (cause) {
      throw new Fatal('syntax', `The template is not valid. ${messageOf(cause)}`, this.rangeAt(bodyStart));
    }
  }

  private readonly rangeAt = (offset: number): Range => {
    const tag = this.tags.get(offset);
    return this.matter.source.range(offset, tag ? offset + tag.length : undefined);
  };

  /** `range` is the case's. */
  fill(inputs: Map<string, Input>, range: Range): Conversation {
    const conversation = new Conversation(range);
    const inserts: Insert[] = [];
    const written = new Map<string, Range>();
    const insert = (item: Insert) => `${INSERT}${inserts.push(item) - 1}${END}`;
    const context: RenderContext = { values: {}, budget: this.budget, insert, missing: new Set() };
    try {
      for (const [name, input] of inputs) {
        const value = this.valueOf(name, input, context, written);
        if (value !== undefined) Object.defineProperty(context.values, name, { value, enumerable: true });
      }
      const text = this.budget.spendOn(this.render(context));
      const reader = new OutputReader(
        this.format,
        this.matter,
        { text, inserts, written, rangeAt: this.rangeAt },
        conversation,
      );
      reader.read();
      this.checkTags(reader.printed, inputs, context.missing, conversation);
    } catch (cause) {
      conversation.problems.push(this.failure(cause, context.missing));
    }
    return conversation;
  }

  /** What the template sees of an input: marks for images and threads, and no marks in text. */
  private valueOf(
    name: string,
    { kind, value, path }: Input,
    context: RenderContext,
    written: Map<string, Range>,
  ): unknown {
    if (kind === 'thread') return context.insert({ thread: value ?? [], path });
    if (value == null) return kind === 'array' ? [] : undefined;
    if (kind === 'audio' || kind === 'file')
      return context.insert({
        problem: {
          severity: 'error',
          code: 'unsupported',
          message: `“${name}” is ${kind === 'file' ? 'a file' : 'audio'}; only text and images are supported.`,
        },
      });

    const convert = (item: unknown, place: Path): unknown => {
      this.budget.spend(1);
      if (Array.isArray(item)) return item.map((inner, index) => convert(inner, [...place, index]));
      if (isRecord(item) && kind !== 'image')
        return Object.fromEntries(
          Object.entries(item).map(([key, inner]) => [withoutMarks(key), convert(inner, [...place, key])]),
        );
      const text = typeof item === 'string' ? item : '';
      if (kind === 'image' || isImageName(text) || isInlineImage(text))
        written.set(text.trim(), this.matter.locate(place));
      if (kind === 'image' && this.format.prompty) return item === '' ? '' : context.insert({ image: text });
      return typeof item === 'string' ? withoutMarks(item) : item;
    };
    return convert(value, path);
  }

  private checkTags(
    printed: Set<number>,
    inputs: Map<string, Input>,
    missing: Set<string>,
    conversation: Conversation,
  ): void {
    const { problems, images, messages } = conversation;
    const shown = new Set(images.map(({ target }) => target));
    for (const offset of printed) {
      const name = printedName(this.tags.get(offset));
      const value = name && inputs.get(name)?.value;
      const range = this.rangeAt(offset);
      if (name && missing.has(name)) {
        // The cause comes first, before the image that it left without a path.
        problems.unshift(unbound(name, inputs.get(name), range));
      } else if (typeof value === 'string' && isImageName(value) && !shown.has(value.trim())) {
        const parts = messages.flatMap(({ parts }) => parts);
        const alone = parts.some((part) => part.type === 'text' && part.text.trim() === value.trim());
        const advice = this.format.prompty ? 'Give the input kind: image.' : `Write {{media url=${name}}}.`;
        const message = `The model would get the name of the image in “${name}”, and not the image. ${advice}`;
        if (images.length === 0 || alone) problems.push(error('image-as-text', message, range, { subject: name }));
      }
    }
    for (const [name, { kind, value, path }] of inputs) {
      if (kind === 'image' && value && !this.names.has(name)) {
        const report = images.length === 0 ? error : warning;
        problems.push(
          report('missing-image', `The image is never used; write {{${name}}} in a message.`, this.matter.locate(path)),
        );
      }
    }
  }

  private failure(cause: unknown, missing: Set<string>): Problem {
    const { source, bodyStart } = this.matter;
    const rangeOf = (word = '') => {
      const tags = this.body.matchAll(this.format.language.tag);
      for (const { 0: tag, index } of tags)
        if (tag.includes(word)) return source.range(bodyStart + index, bodyStart + index + tag.length);
      return source.range(bodyStart);
    };
    if (cause instanceof OverBudget) throw new Fatal('limit', cause.message, rangeOf());
    if (cause instanceof RangeError) throw new Fatal('limit', 'The template recurses or grows without end.', rangeOf());
    const [message, name] = [messageOf(cause), [...missing].at(-1)];
    if (name && /undefined/i.test(message)) return unbound(name, undefined, rangeOf(name));
    return error('syntax', `The template failed. ${message}`, rangeOf(/(\w+)\W*$/.exec(message.slice(-100))?.[1]));
  }
}

/** An optional input may print as nothing, as it does in production. */
function unbound(name: string, input: Input | undefined, range: Range): Problem {
  const optional = input && !input.required && input.kind !== 'image';
  const message = `“${name}” has no value${optional ? ', so it prints nothing' : ''}. Give it a default, or a value in a case.`;
  return (optional ? warning : error)('unbound-variable', message, range, { subject: name });
}
