import { Environment, Interpreter, parse, tokenize } from '@huggingface/jinja';
import { LIMITS } from '../../limits';
import { range, sum } from '../../math';
import type { Language, RenderContext } from './format';

type Value = ReturnType<Interpreter['evaluate']>;

/** Counts its work, and notes the names that have no value. */
class Metered extends Interpreter {
  private readonly sizes = new WeakMap<Value, number>();

  constructor(
    scope: Environment,
    private readonly context: RenderContext,
  ) {
    super(scope);
  }

  override evaluate(...[node, scope]: Parameters<Interpreter['evaluate']>): Value {
    const result = super.evaluate(node, scope);
    if (node?.type === 'Identifier' && result.type === 'UndefinedValue')
      this.context.missing.add((node as unknown as { value: string }).value);
    const { value } = result;
    this.context.budget.spend(
      1 + (Array.isArray(value) ? value.length : typeof value === 'string' ? value.length / 1000 : 0),
    );
    if (this.sizeOf(result) > LIMITS.promptBytes) this.context.budget.spend(Infinity);
    return result;
  }

  /** Printed length, roughly. A list that holds another twice doubles it in a single step. */
  private sizeOf(wrapped: Value): number {
    const { value } = wrapped;
    if (typeof value === 'string') return value.length + 16;
    if (!Array.isArray(value) && !(value instanceof Map)) return 16;
    if (wrapped.type === 'NamespaceValue' || !this.sizes.has(wrapped)) {
      this.sizes.set(wrapped, Infinity); // What holds itself has no end.
      this.sizes.set(wrapped, 16 + sum([...(value as Value[]).values()].map((item) => this.sizeOf(item))));
    }
    return this.sizes.get(wrapped)!;
  }
}

function globals({ budget }: RenderContext): Environment {
  const scope = new Environment();
  const constants = { true: true, false: false, none: null, True: true, False: false, None: null };
  for (const [name, value] of Object.entries(constants)) scope.set(name, value);
  scope.set('range', (first: number, stop?: number, step = 1) => {
    const start = stop === undefined ? 0 : first;
    const length = Math.max(0, Math.ceil(((stop ?? first) - start) / step));
    budget.spend(length);
    return range(length).map((i) => start + i * step);
  });
  return scope;
}

const TAG = /{{[^]*?(?:}}|$)|{#[^]*?(?:#}|$)|{%-?\s*raw\s*-?%}[^]*?(?:{%-?\s*endraw\s*-?%}|$)|{%[^]*?(?:%}|$)/g;

function syntaxError(template: string): string | undefined {
  try {
    parse(tokenize(template));
  } catch (cause) {
    return cause instanceof SyntaxError ? cause.message.replace(/\. \w+ !== \w+\.$/, '') : 'It ends too early';
  }
}

/** The library's errors have no position, so each tag is tried alone, inside whatever it needs around it. */
function fault(body: string): ReturnType<Language['fault']> {
  const open: { start: number; end: number; keyword: string }[] = [];
  for (const { 0: tag, index: start } of body.matchAll(TAG)) {
    const place = { start, end: start + tag.split('\n', 1)[0].length };
    const keyword = /^{%-?\s*(\w+)/.exec(tag)?.[1] ?? '';
    if (!/[}%#]}$/.test(tag.slice(2))) return { ...place, message: 'This tag is not closed' };
    if (keyword.startsWith('end')) {
      if (open.pop()?.keyword !== keyword.slice(3)) return { ...place, message: `This ${keyword} closes nothing` };
    } else if (keyword !== 'raw') {
      const opens = /^(if|for|macro|call|filter)$/.test(keyword) || (keyword === 'set' && !tag.includes('='));
      const branch = keyword === 'elif' || keyword === 'else';
      const message = syntaxError(branch ? `{% if x %}${tag}{% endif %}` : opens ? `${tag}{% end${keyword} %}` : tag);
      if (message) return { ...place, message };
      if (branch && open.length === 0) return { ...place, message: `This ${keyword} is in no block` };
      if (opens) open.push({ ...place, keyword });
    }
  }
  const unclosed = open.pop();
  return unclosed && { ...unclosed, message: `This ${unclosed.keyword} has no end${unclosed.keyword}` };
}

export const jinja: Language = {
  tag: TAG,
  printing: /^{{/,
  fault,
  compile(marked) {
    // The library's Template class trims the line end after a block tag, which Prompty forbids.
    const program = parse(tokenize(marked));
    return (context) => {
      const scope = new Environment(globals(context));
      for (const [name, value] of Object.entries(context.values)) {
        scope.variables.delete(name); // Every scope starts with `namespace`.
        scope.set(name, value);
      }
      return new Metered(scope, context).run(program).value as string;
    };
  },
};
