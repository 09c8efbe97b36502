import Handlebars from 'handlebars/dist/cjs/handlebars.js';
import { messageOf } from '../../errors';
import type { ParseOptions } from '../prompt';
import type { Language, RenderContext } from './format';
import { withoutMarks } from './marks';

type Options = Handlebars.HelperOptions & { name: string; hash: Record<string, unknown> };
type Helper = (this: unknown, ...args: never[]) => unknown;

const TAG = /(?<!\\){{~?!--[^]*?(?:--~?}}|$)|(?<!\\){{[^]*?(?:}?~?}}|$)/g;

/** Dotprompt's helpers. */
function helpers(context: RenderContext): Record<string, Helper> {
  return {
    role: (role: unknown) => context.insert({ role }),
    media: ({ hash: { url } }: Options) => context.insert({ image: typeof url === 'string' ? url : '' }),
    history: () => '',
    section: () => '',
    json: (value: unknown, { hash }: Options) =>
      context.budget.spendOn(JSON.stringify(value, null, Number(hash.indent)) ?? ''),
    log: () => '',
    ifEquals(a: unknown, b: unknown, { fn, inverse }: Options) {
      return (a === b ? fn : inverse)(this);
    },
    unlessEquals(a: unknown, b: unknown, { fn, inverse }: Options) {
      return (a === b ? inverse : fn)(this);
    },
  };
}

/** The built-in helpers that loop, with each turn counted. */
function meteredLoops(engine: typeof Handlebars, { budget }: RenderContext): Record<string, Helper> {
  const metered = (name: string): Helper =>
    function (items: unknown, options: Options) {
      const fn: Options['fn'] = (...args) => budget.spendOn(options.fn(...args));
      return (engine.helpers[name] as (...args: unknown[]) => unknown).call(this, items, { ...options, fn });
    };
  return { each: metered('each'), blockHelperMissing: metered('blockHelperMissing') };
}

function fault(body: string): ReturnType<Language['fault']> {
  try {
    Handlebars.parse(body);
  } catch (cause) {
    const [first] = messageOf(cause).split('\n');
    const line = (cause as { lineNumber?: number }).lineNumber ?? Number(/line (\d+)/.exec(first)?.[1] ?? 1);
    const before = body.trimEnd().split('\n').slice(0, line);
    const end = before.join('\n').length;
    const message = /^(Parse|Lexical) error/.test(first)
      ? 'A tag or block is malformed or not closed'
      : first.replace(/ - [\d:]+$/, '');
    return { start: end - before.at(-1)!.length, end, message };
  }
}

/** Mustache looks a name up in the enclosing sections too. A partial is the file `_name.prompt` beside the prompt. */
export function handlebars({ include }: ParseOptions, { mustache }: { mustache: boolean }): Language {
  const engine = Handlebars.create();
  engine.unregisterDecorator('inline'); // Its partials could not be counted.
  const compile = (text: string) => engine.compile(text, { noEscape: true, compat: mustache });

  return {
    tag: TAG,
    printing: /^{{(?!~?\s*([#/^!>*]|else\b))/,
    fault,
    compile(marked) {
      const templates = new Map([['', compile(marked)]]);
      const texts = [marked];
      for (const text of texts) {
        for (const [, name] of text.matchAll(/{{~?#?>\s*([\w-]+)/g)) {
          if (templates.has(name) || !include) continue;
          texts.push(withoutMarks(include(`_${name}.prompt`)).replaceAll('\r\n', '\n'));
          templates.set(name, compile(texts.at(-1)!));
        }
      }

      return (context) => {
        const partials: Record<string, Handlebars.TemplateDelegate> = {};
        for (const [name, template] of templates)
          partials[name] = (...args) => context.budget.spendOn(template(...args));
        const values = new Proxy(context.values, {
          get(target, name) {
            if (typeof name === 'string' && !(name in target)) context.missing.add(name);
            return Reflect.get(target, name) as unknown;
          },
        });
        const options = { helpers: { ...helpers(context), ...meteredLoops(engine, context) }, partials };
        return partials[''](values, {
          ...options,
          allowProtoPropertiesByDefault: false,
          allowProtoMethodsByDefault: false,
        });
      };
    },
  };
}
