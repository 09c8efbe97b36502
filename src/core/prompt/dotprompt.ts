// Google's dotprompt. Its own library finds roles and media in the rendered text, so an input could forge them.
import type { FrontMatter } from './front-matter';
import type { ParseOptions } from './prompt';
import { isRecord } from './source';
import type { Input, TemplateFormat } from './template/format';
import { handlebars } from './template/handlebars';

export function readDotprompt(matter: FrontMatter, options: ParseOptions): TemplateFormat {
  const inputs = new Map<string, Input>();
  const [schema, defaults] = [matter.get('input', 'schema'), matter.get('input', 'default')];
  if (isRecord(schema)) {
    const { properties, required } = schema;
    for (const key of Object.keys(isRecord(properties) ? properties : schema)) {
      // Picoschema writes an optional list as `name?(array)`.
      const [, name, optional] = /^([^?(]*)(\?)?/.exec(key)!;
      const isRequired = isRecord(properties) ? Array.isArray(required) && required.includes(name) : !optional;
      if (name) inputs.set(name, { required: isRequired, path: ['input', 'schema', key] });
    }
  }
  for (const [name, value] of Object.entries(isRecord(defaults) ? defaults : {}))
    inputs.set(name, { ...inputs.get(name), value, path: ['input', 'default', name] });

  return { inputs, language: handlebars(options, { mustache: false }), firstRole: 'user', optionPaths: [['config']] };
}
