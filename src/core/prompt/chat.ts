// Messages as OpenAI, Hugging Face, Anthropic, Ollama and LLaVA's training data write them.
import type { Conversation } from './conversation';
import type { ImageReference } from './prompt';
import { error, isRecord, valueAt, type Locate, type Path } from './source';

/** The places where a part keeps its image. */
const IMAGE_KEYS = [
  ['image_url', 'url'],
  ['image_url'],
  ['image', 'path'],
  ['image'],
  ['url'],
  ['path'],
  ['base64'],
  ['source', 'url'],
  ['source', 'data'],
  ['source'],
  ['media', 'url'],
];
const PLACEHOLDER = '<image>';

/** Reads messages from a parsed YAML or JSON value into a conversation. */
export class ChatReader {
  /** Images that are listed beside the messages, and wait for their placeholders. The next is last. */
  private listed: ImageReference[] = [];

  constructor(
    private readonly root: unknown,
    private readonly locate: Locate,
    private readonly conversation: Conversation,
  ) {}

  /** The first of `keys` under `path` that has a value. */
  find(path: Path, ...keys: string[]): Path | undefined {
    return keys.map((key) => [...path, key]).find((place) => valueAt(this.root, place) != null);
  }

  /** A value's items, or the value itself if it is no list. */
  private itemsAt(path: Path | undefined): Path[] {
    const value = path && valueAt(this.root, path);
    return !path ? [] : Array.isArray(value) ? value.map((_, index) => [...path, index]) : [path];
  }

  listImages(path: Path | undefined): void {
    this.listed = this.itemsAt(path)
      .flatMap((place) => this.imageAt(place) ?? this.refuse(place, 'This is no image.'))
      .reverse();
  }

  readMessages(path: Path): void {
    for (const place of this.itemsAt(path)) {
      const role = this.find(place, 'role', 'from') ?? place;
      const content = this.find(place, 'content', 'value', 'parts');
      this.conversation.open(valueAt(this.root, role), this.locate(role));
      for (const image of this.itemsAt(this.find(place, 'images'))) this.readImage(image);
      if (this.itemsAt(this.find(place, 'tool_calls')).length > 0) this.refuse(place, 'Tool calls are not supported.');
      else if (content) this.readContent(content);
      else this.refuse(place, 'The message has no content.');
    }
  }

  readContent(path: Path): void {
    this.conversation.lastRange = this.locate(path);
    for (const place of this.itemsAt(path)) {
      const part = valueAt(this.root, place);
      const text = isRecord(part) ? this.find(place, 'text', 'value') : place;
      const type = isRecord(part) ? (part.type ?? part.kind ?? (text ? 'text' : 'image')) : 'text';
      if (['text', 'input_text', 'output_text'].includes(type as string)) this.readText(text ?? place);
      else if (['image', 'image_url', 'input_image'].includes(type as string)) this.readImage(place);
      else this.refuse(place, `A part of type ${JSON.stringify(type)} is not supported; use text and images.`);
    }
  }

  /** Listed images that no placeholder asked for go before the first user's text. */
  finish(): void {
    const { messages, images, problems } = this.conversation;
    const user = messages.find(({ role }) => role === 'user');
    if (this.listed.length === 0) return;
    if (!user || images.length > 0) {
      problems.push(error('missing-image', 'No message has a place for this image.', this.listed.at(-1)!.range));
    } else {
      const added = this.listed
        .toReversed()
        .map((image) => ({ image: images.push(image) - 1, line: image.range.start.line }));
      user.parts = [...added.map((part) => ({ type: 'image' as const, ...part })), ...user.parts];
    }
  }

  private readText(path: Path): void {
    const text = valueAt(this.root, path);
    if (typeof text !== 'string') return void this.refuse(path, 'This part has no text.');
    const { line } = this.locate(path).start;
    const pieces = text.split(PLACEHOLDER);
    for (const [index, piece] of pieces.entries()) {
      if (index > 0) this.place(this.listed.pop(), path);
      // The chat template brings its own white space around an image.
      const start = index > 0 ? piece.trimStart() : piece;
      this.conversation.addText(index < pieces.length - 1 ? start.trimEnd() : start, line);
    }
  }

  private readImage(path: Path): void {
    this.place(this.imageAt(path) ?? this.listed.pop(), path);
  }

  private place(image: ImageReference | undefined, path: Path): void {
    const range = this.locate(path);
    if (image) this.conversation.addImage(image, range.start.line);
    else this.conversation.problems.push(error('missing-image', 'An image has no path, URL or data.', range));
  }

  private imageAt(path: Path): ImageReference | undefined {
    for (const keys of [[], ...IMAGE_KEYS]) {
      const target = valueAt(this.root, [...path, ...keys]);
      if (typeof target === 'string' && target.trim())
        return { target: target.trim(), range: this.locate([...path, ...keys]) };
    }
  }

  private refuse(path: Path, message: string): [] {
    this.conversation.problems.push(error('unsupported', message, this.locate(path)));
    return [];
  }
}
