// Microsoft's .prompty, versions 1 and 2.
import type { FrontMatter } from './front-matter';
import type { ParseOptions } from './prompt';
import { Fatal, isRecord, valueAt, type Path } from './source';
import type { Input, TemplateFormat } from './template/format';
import { handlebars } from './template/handlebars';
import { jinja } from './template/jinja';

const PROPERTY_KEYS = ['kind', 'type', 'default', 'sample', 'description', 'required', 'example'];

export function readPrompty(matter: FrontMatter, options: ParseOptions): TemplateFormat {
  const inputs = declaredInputs(matter);
  const sample = matter.get('sample') ?? {};
  if (!isRecord(sample))
    throw new Fatal('syntax', '“sample” should hold inputs and their values, or ${file:…}.', matter.locate(['sample']));
  for (const [name, value] of Object.entries(sample))
    inputs.set(name, { ...inputs.get(name), value, path: ['sample', name] });

  const { data } = matter;
  const isVersion2 = [...inputs.values()].some(({ declaresKind }) => declaresKind) || !!valueAt(data, ['model', 'id']);
  return {
    inputs,
    language: languageOf(matter, options),
    firstRole: 'system',
    optionPaths: [
      ['model', 'parameters'],
      ['model', 'options'],
    ],
    prompty: { version: isVersion2 ? 2 : 1 },
  };
}

function languageOf(matter: FrontMatter, options: ParseOptions) {
  const places = [['template', 'format', 'kind'], ['template', 'format'], ['template', 'type'], ['template']];
  const path = places.find((place) => typeof valueAt(matter.data, place) === 'string');
  const name = path ? (valueAt(matter.data, path) as string).toLowerCase() : 'jinja2';
  if (['jinja2', 'jinja', 'nunjucks'].includes(name)) return jinja;
  if (['mustache', 'handlebars'].includes(name)) return handlebars(options, { mustache: true });
  throw new Fatal(
    'unsupported',
    `“${name}” templates are not supported; use jinja2 or mustache.`,
    matter.locate(path!),
  );
}

type Declared = Input & { declaresKind?: boolean };

function declaredInputs(matter: FrontMatter): Map<string, Declared> {
  const inputs = matter.get('inputs') ?? {};
  if (isRecord(inputs))
    return new Map(Object.entries(inputs).map(([name, entry]) => [name, declared(entry, ['inputs', name])]));
  if (Array.isArray(inputs) && inputs.every((entry) => isRecord(entry) && typeof entry.name === 'string'))
    return new Map(
      (inputs as { name: string }[]).map((entry, i) => [entry.name, declared(entry, ['inputs', i], true)]),
    );
  throw new Fatal(
    'syntax',
    '“inputs” should hold names with values, or a list of named inputs.',
    matter.locate(['inputs']),
  );
}

/** A property, or the shorthand for one: its default. By the specification, `example` is never a value. */
function declared(entry: unknown, path: Path, listed = false): Declared {
  if (!isRecord(entry) || !(listed || PROPERTY_KEYS.some((key) => key in entry))) return { value: entry, path };
  const key = entry.sample == null ? 'default' : 'sample';
  const kind = valueAt(entry, ['items', 'kind']) === 'image' ? 'image' : (entry.kind ?? entry.type);
  return {
    kind: typeof kind === 'string' ? kind.toLowerCase() : undefined,
    declaresKind: 'kind' in entry,
    required: entry.required === true,
    value: entry[key],
    path: [...path, key],
  };
}
