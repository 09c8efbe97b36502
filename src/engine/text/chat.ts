import * as z from 'zod';
import { InputError, messageOf } from '../../core/errors';
import { Budget } from '../../core/prompt/template/budget';
import { jinja } from '../../core/prompt/template/jinja';
import type { Message } from '../../core/run/request';
import type { CheckpointFiles } from '../checkpoint/files';

const SpecialToken = z
  .union([z.string(), z.object({ content: z.string() }).transform(({ content }) => content)])
  .nullish();
const TokenizerConfig = z.object({
  chat_template: z.string().optional().catch(undefined),
  bos_token: SpecialToken,
  eos_token: SpecialToken,
});

function contentOf({ parts }: Message): object[] {
  const content: { type: string; text?: string }[] = [];
  for (const part of parts) {
    const last = content.at(-1);
    if (part.type === 'image') content.push({ type: 'image' });
    else if (last?.text === undefined) content.push({ type: 'text', text: part.text });
    else last.text += part.text;
  }
  return content;
}

/** Jinja's lstrip_blocks and trim_blocks, which transformers turns on. Jinja itself then drops one last line end. */
const trimBlocks = (source: string) =>
  `${source
    .replace(/\n$/, '')
    .replace(/^[ \t]*(?={[#%])/gm, '')
    .replace(/(?<=[#%-]})\n/g, '')}\n`;

/** A checkpoint's chat template. It may be anyone's, so its work is bounded as a prompt file's is. */
export class Chat {
  private readonly source: string;
  private readonly tokens: { bos_token: string; eos_token: string };
  private template?: ReturnType<typeof jinja.compile>;

  constructor(
    private readonly files: CheckpointFiles,
    given?: { template: string; endToken: string },
  ) {
    const config = files.json('tokenizer_config.json', TokenizerConfig);
    const source =
      given?.template ??
      (files.has('chat_template.jinja')
        ? files.text('chat_template.jinja')
        : (files.optionalJson('chat_template.json', z.object({ chat_template: z.string() })) ?? config).chat_template);
    if (!source) throw new InputError(`${files.name}: the checkpoint has no chat template`);
    this.source = source;
    this.tokens = { bos_token: config.bos_token ?? '', eos_token: given?.endToken ?? config.eos_token ?? '' };
  }

  get endToken(): string {
    return this.tokens.eos_token;
  }

  /** The text up to where the assistant's answer starts. */
  prompt(messages: Message[]): string {
    return this.render(messages, true);
  }

  /** The white space that the template puts between the prompt and an assistant's text. */
  answerLead(): string {
    const [user, assistant] = (['user', 'assistant'] as const).map((role): Message => ({
      role,
      parts: [{ type: 'text', text: 'x' }],
    }));
    return /^\s*/.exec(this.render([user, assistant], false).slice(this.prompt([user]).length))![0];
  }

  /** Whether the tokenizer should add its start token, which it must not if the template wrote it. */
  needsStartToken(text: string): boolean {
    return !(this.tokens.bos_token && text.startsWith(this.tokens.bos_token));
  }

  private render(messages: Message[], open: boolean): string {
    try {
      this.template ??= jinja.compile(trimBlocks(this.source));
      const values = {
        ...this.tokens,
        messages: messages.map((message) => ({ role: message.role, content: contentOf(message) })),
        add_generation_prompt: open,
        raise_exception: (message: string) => {
          throw new Error(message);
        },
      };
      return this.template({ values, budget: new Budget(), missing: new Set(), insert: () => '' });
    } catch (error) {
      throw new InputError(`${this.files.name}: the chat template failed (${messageOf(error)})`);
    }
  }
}
