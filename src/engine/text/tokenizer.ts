import { Tokenizer as Library } from '@huggingface/tokenizers';
import * as z from 'zod';
import type { CheckpointFiles } from '../checkpoint/files';
import { readVocabulary } from './vocabulary';

export class Tokenizer {
  private readonly library: Library;

  constructor(files: CheckpointFiles) {
    this.library = new Library(readVocabulary(files), files.json('tokenizer_config.json', z.looseObject({})));
  }

  /** `whole` says that the text starts a sequence, and so takes any token that the tokenizer puts first. */
  encode(text: string, whole = false): number[] {
    return this.library.encode(text, { add_special_tokens: whole }).ids;
  }

  /** The ids of `text` as it is tokenised after `context`. */
  continuation(context: string, text: string): number[] {
    return this.encode(context + text).slice(this.encode(context).length);
  }

  /** Embeddings have more rows than the tokenizer has tokens. Those ids have no text. */
  decode(ids: number[]): string {
    const known = ids.filter((id) => this.library.id_to_token(id) !== undefined);
    return known.length ? this.library.decode(known, { clean_up_tokenization_spaces: false }) : '';
  }

  idOf(token: string): number | undefined {
    return this.library.token_to_id(token);
  }
}
