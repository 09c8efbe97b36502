// Reading and editing a prompt's front matter by place, leaving every other character as it was written.
import { Document, isCollection, isNode, isPair, isScalar, isSeq, parseDocument, visit, type Node } from 'yaml';
import type { Span } from '../../core/geometry';

export type Key = string | number;
export type Edit = Span & { text: string };

const STYLE = { lineWidth: 0, blockQuote: false, aliasDuplicateObjects: false };

/** The YAML's span, between the lines that fence it. */
export function frontMatterSpan(text: string): Span | undefined {
  const found = /^(\s*(?:---|\+\+\+)[ \t]*\r?\n)((?:.*\r?\n)*?)(?:---|\+\+\+)[ \t]*(?:\r?\n|$)/.exec(text);
  return found ? { start: found[1].length, end: found[1].length + found[2].length } : undefined;
}

/** Padded, so that the nodes' offsets are the file's. */
function parse(text: string, { start, end }: Span) {
  return parseDocument(text.slice(0, start).replace(/\S/g, ' ') + text.slice(start, end), { merge: true });
}

export function frontMatterData(text: string): unknown {
  const span = frontMatterSpan(text);
  const document = span && parse(text, span);
  return document?.errors.length === 0 ? document.toJS() : undefined;
}

/** The path of the key or value at an offset. It works on YAML that is half typed. */
export function pathAt(text: string, offset: number): { path: Key[]; isKey: boolean } | undefined {
  const span = frontMatterSpan(text);
  let found: ReturnType<typeof pathAt>;
  if (!span) return undefined;
  visit(parse(text, span), {
    Scalar(role, node, ancestors) {
      if (!node.range || offset < node.range[0] || offset > node.range[1]) return;
      const path = ancestors.flatMap<Key>((parent, depth) => {
        if (isSeq(parent)) return parent.items.indexOf(ancestors[depth + 1] ?? node);
        return isPair(parent) && isScalar(parent.key) ? String(parent.key.value) : [];
      });
      found = { path, isKey: role === 'key' };
    },
  });
  return found;
}

/** Short collections go on one line, as people write them. */
export function toYaml(value: unknown, flow = false): string {
  const document = new Document(value, STYLE);
  const isLeaf = (item: unknown) => isScalar(isPair(item) ? item.value : item);
  visit(document, {
    Collection(_, node, ancestors) {
      const short = node.items.every(isLeaf) && JSON.stringify(node).length < 70 && ancestors.length > 2;
      node.flow = flow || short;
    },
  });
  return document.toString(STYLE).trimEnd();
}

const nested = (path: Key[], value: unknown): unknown =>
  path.reduceRight((inner, key) => (typeof key === 'number' ? [inner] : { [key]: inner }), value);

/** The edit that sets a value. An index one past a list's end appends to it. */
export function setInFrontMatter(text: string, path: Key[], value: unknown): Edit {
  const span = frontMatterSpan(text);
  if (!span) return { start: 0, end: 0, text: `---\n${toYaml(nested(path, value))}\n---\n` };
  const document = parse(text, span);
  if (!document.contents) return { start: span.end, end: span.end, text: `${toYaml(nested(path, value))}\n` };

  const depth = path.findLastIndex((_, i) => isNode(document.getIn(path.slice(0, i + 1), true))) + 1;
  const node = document.getIn(path.slice(0, depth), true) as Node;
  const [start, stop] = node.range!;
  const end = start + text.slice(start, stop).trimEnd().length;
  const rest = path.slice(depth);

  if (isCollection(node) && !node.flow) {
    const indent = ' '.repeat(start - text.lastIndexOf('\n', start) - 1);
    const lines = toYaml(nested(rest, value)).replaceAll('\n', `\n${indent}`);
    return rest.length > 0 ? { start: end, end, text: `\n${indent}${lines}` } : { start, end, text: lines };
  }
  let replacement = nested(rest, value);
  if (isCollection(node) && rest.length > 0) {
    node.setIn(rest, value);
    replacement = node.toJS(document);
  }
  // An empty value touches its colon, or its comment.
  const [before, after] = [text[start - 1] === ':' ? ' ' : '', text[end] === '#' ? ' ' : ''];
  return { start, end, text: before + toYaml(replacement, true) + after };
}
