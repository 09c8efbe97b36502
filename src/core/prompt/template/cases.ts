import type { FrontMatter } from '../front-matter';
import type { ParseOptions, Problem, Prompt, PromptCase } from '../prompt';
import { hostedSettings, mergeSettings, patchlightSchema, type CaseEntry } from '../settings';
import { isError, valueAt, type Path } from '../source';
import { MAX_UNKNOWN_KEYS, settingsPath, unknownKey, validate } from '../validate';
import type { TemplateFormat } from './format';
import { Template } from './template';

/** A templated prompt's cases. A file that lists none has one, made of its defaults. */
export function templateCases(
  matter: FrontMatter,
  readFormat: (matter: FrontMatter, options: ParseOptions) => TemplateFormat,
  options: ParseOptions,
): Prompt {
  const { locate, data } = matter;
  const name = typeof data.name === 'string' ? data.name : undefined;
  const problems: Problem[] = [];
  const path = settingsPath(data, locate, problems);
  const own = validate(patchlightSchema, matter.get(...path) ?? {}, path, locate, problems);
  const format = readFormat(matter, options);
  const template = new Template(matter, format);
  const hosted = format.optionPaths.map((place) =>
    hostedSettings(valueAt(data, place) && matter.get(...place), place, locate, problems),
  );
  if (!own || problems.some(isError)) return { name, cases: [], problems, hasTests: true };

  const known = new Set([...format.inputs.keys(), ...template.names]);
  const makeCase = (entry: CaseEntry, place?: Path): PromptCase => {
    const inputs = new Map(format.inputs);
    const misspelt: Problem[] = [];
    for (const [key, value] of Object.entries({ ...entry.inputs, ...options.inputs })) {
      const at = place && !(key in (options.inputs ?? {})) ? [...place, 'inputs', key] : [];
      // A misspelt input would leave the default in its place, and the case would test nothing new.
      if (!known.has(key) && misspelt.length < MAX_UNKNOWN_KEYS)
        misspelt.push(unknownKey(key, [...format.inputs.keys()], locate(at, 'key'), 'an input'));
      inputs.set(key, { ...inputs.get(key), value, path: at });
    }

    const filled = template.fill(inputs, place ? locate(place) : matter.source.range(0)).finish();
    return {
      name: entry.name,
      ...filled,
      ...(entry.answer && { answer: { text: entry.answer, range: locate([...place!, 'answer']) } }),
      settings: mergeSettings(...hosted, own, entry),
      expect: (own.expect || entry.expect) && { ...own.expect, ...entry.expect },
      problems: [...misspelt, ...filled.problems],
    };
  };
  const cases = own.cases?.map((entry, index) => makeCase(entry, [...path, 'cases', index])) ?? [];
  return {
    name,
    cases: cases.length > 0 ? cases : [makeCase({})],
    problems,
    hasTests: cases.length > 0 || !!own.expect,
  };
}
