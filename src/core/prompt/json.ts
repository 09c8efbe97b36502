import { getNodeValue, parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import { clip } from '../text';
import { ChatReader } from './chat';
import { Conversation } from './conversation';
import type { Problem, Prompt, PromptCase } from './prompt';
import { hostedSettings, mergeSettings, rowSchema } from './settings';
import { error, Fatal, isRecord, Source, valueAt, type Locate, type Path } from './source';
import { settingsPath, validate } from './validate';

const isMessage = (value: unknown) => isRecord(value) && ('role' in value || 'from' in value);

/** One JSON value: a request, a list of messages, or a list of requests. `firstLine` is its place in the file. */
export function parseJson(text: string, firstLine = 0): Pick<Prompt, 'cases' | 'problems'> {
  const source = new Source(text, firstLine);
  const fail = (cause: string, offset = 0) => ({
    cases: [],
    problems: [error('syntax', `This is not valid JSON: ${cause}.`, source.range(offset))],
  });
  if (!source.text.trim()) return fail('it is empty');
  const errors: ParseError[] = [];
  let tree: Node;
  let value: unknown;
  try {
    tree = parseTree(withoutNaN(source.text), errors, { allowTrailingComma: true })!;
    value = errors.length === 0 && getNodeValue(tree);
  } catch {
    return fail('it is nested too deeply');
  }
  for (const { error: code, offset } of errors) {
    const cause = printParseErrorCode(code).replace(/\B[A-Z]/g, ' $&');
    const found = clip(source.text.slice(offset, offset + 30).split('\n')[0], 20);
    return fail(`${cause.toLowerCase()} at ${found ? `“${found}”` : 'its end'}`, offset);
  }

  if (!Array.isArray(value) || value.length === 0 || isMessage(value[0]))
    return { cases: [readRow(value, locator(tree, source))], problems: [] };
  return { cases: value.map((row, index) => readRow(row, locator(tree.children![index], source))), problems: [] };
}

/** Python logs NaN and Infinity, which JSON lacks. Each becomes an empty string of the same length. */
function withoutNaN(text: string): string {
  if (!/[:,[]\s?(NaN|-?Infinity)\b/.test(text)) return text;
  const stringOrNumber = /"[^"\\]*(?:\\.[^"\\]*)*"?|(NaN|-?Infinity)/g;
  return text.replace(stringOrNumber, (match, number) => (number ? '""'.padEnd(match.length) : match));
}

/** A line of JSON Lines. A fault there is its own case's, so that the other lines still run. */
export function parseJsonLine(text: string, line: number): PromptCase[] {
  try {
    const { cases, problems } = parseJson(text, line);
    return [...cases, ...problems.map(failedCase)];
  } catch (cause) {
    if (cause instanceof Fatal) return [failedCase(cause.problem)];
    throw cause;
  }
}

export function failedCase(problem: Problem): PromptCase {
  return { range: problem.range, messages: [], images: [], settings: {}, problems: [problem] };
}

function locator(root: Node, source: Source): Locate {
  return (path, part) => {
    let node = root;
    for (const [depth, step] of path.entries()) {
      const side = part === 'key' && depth === path.length - 1 ? 0 : 1;
      const next =
        node.type === 'array'
          ? node.children?.[step as number]
          : node.children?.findLast(({ children }) => children?.[0].value === step)?.children?.[side];
      if (!next) break;
      node = next;
    }
    const quote = node.type === 'string' && part === 'key' ? 1 : 0;
    return source.range(node.offset + quote, node.offset + node.length - quote);
  };
}

function readRow(row: unknown, locate: Locate): PromptCase {
  const conversation = new Conversation(locate([]));
  const { problems } = conversation;
  const chat = new ChatReader(row, locate, conversation);
  const wrapper = chat.find([], 'body', 'request');
  const request = wrapper && isRecord(valueAt(row, wrapper)) ? wrapper : [];
  readTurns(row, request, chat, conversation, locate);

  const options = [request, [...request, 'options']];
  const hosted = options.map((path) => hostedSettings(valueAt(row, path), path, locate, problems));
  const path = settingsPath(row, locate, problems);
  const own = validate(rowSchema, valueAt(row, path) ?? {}, path, locate, problems) ?? {};
  const id = valueAt(row, chat.find([], 'name', 'custom_id', 'id') ?? ['id']);
  return {
    name: own.name ?? (typeof id === 'string' || typeof id === 'number' ? `${id}` : undefined),
    ...conversation.finish(),
    settings: mergeSettings(...hosted, own),
    expect: own.expect,
  };
}

function readTurns(row: unknown, request: Path, chat: ChatReader, conversation: Conversation, locate: Locate): void {
  const read = (role: string, path: Path | undefined) => {
    const value = path && valueAt(row, path);
    if (!path || value === '') return;
    if (Array.isArray(value) && isMessage(value[0])) return chat.readMessages(path);
    conversation.open(role, locate(path));
    chat.readContent(path);
  };
  const list = Array.isArray(row) ? [] : chat.find(request, 'messages', 'conversations');
  const prompt = chat.find(request, 'input', 'prompt', 'question');
  if (!list && !prompt) {
    const expected = 'Expected a list of messages, or an object with “messages” or “prompt”.';
    return void conversation.problems.push(error('syntax', expected, locate(request)));
  }

  chat.listImages(chat.find(request, 'images', 'image'));
  read('system', chat.find(request, 'system', 'instructions'));
  if (list) chat.readMessages(list);
  else read('user', prompt);
  if (conversation.messages.at(-1)?.role !== 'assistant') read('assistant', chat.find(request, 'answer', 'completion'));
  chat.finish();
}
