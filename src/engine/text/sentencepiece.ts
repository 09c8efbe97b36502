// Reads SentencePiece's tokenizer.model. The field numbers are those of its sentencepiece_model.proto.
import { BinaryReader, WireType } from '@bufbuild/protobuf/wire';

const [NORMAL, UNKNOWN, CONTROL, USER_DEFINED] = [1, 2, 3, 4];
const BPE = 2;
const SPACE = '▁';

type Fields = Partial<Record<number, (number | Uint8Array)[]>>;

function fieldsOf(message: number | Uint8Array | undefined): Fields {
  const reader = new BinaryReader(message instanceof Uint8Array ? message : new Uint8Array());
  const fields: Fields = {};
  while (reader.pos < reader.len) {
    const [number, type] = reader.tag();
    const value = type === WireType.Varint ? reader.int32() : type === WireType.Bit32 ? reader.float() : reader.bytes();
    (fields[number] ??= []).push(value);
  }
  return fields;
}

/** SentencePiece joins whichever neighbours make the best-scoring piece. A list of merges in that order does the same. */
function mergesOf(pieces: { text: string; score: number }[]): string[][] {
  const known = new Set(pieces.map(({ text }) => text));
  const merges: string[][] = [];
  for (const { text } of pieces.toSorted((a, b) => b.score - a.score)) {
    for (let cut = text.length - 1; cut > 0; cut--) {
      const [left, right] = [text.slice(0, cut), text.slice(cut)];
      if (known.has(left) && known.has(right)) merges.push([left, right]);
    }
  }
  return merges;
}

/** The same tokenizer, laid out as a tokenizer.json. */
export function fromSentencePiece(bytes: Uint8Array) {
  const model = fieldsOf(bytes);
  const [trainer, normaliser] = [fieldsOf(model[2]?.[0]), fieldsOf(model[3]?.[0])];
  const rewritesText = (normaliser[2]?.[0] as Uint8Array | undefined)?.length || normaliser[4]?.[0] !== 0;
  if (trainer[3]?.[0] !== BPE || trainer[24]?.[0] || rewritesText)
    throw new Error('only BPE without normalising is read');

  const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });
  const pieces = (model[1] ?? []).map(fieldsOf).map((fields, id) => ({
    id,
    text: utf8.decode(fields[1]?.[0] as Uint8Array),
    score: Number(fields[2]?.[0] ?? 0),
    type: Number(fields[3]?.[0] ?? NORMAL),
  }));
  // The library spells a null character as a byte, even if it has a piece.
  const usable = pieces.filter(({ text }) => text !== '\0');
  const ofType = (...types: number[]) => usable.filter(({ type }) => types.includes(type));
  const startsWithSpace = normaliser[3]?.[0] !== 0;
  const replace = (text: string, content: string) => ({ type: 'Replace', pattern: { String: text }, content });
  return {
    added_tokens: ofType(UNKNOWN, CONTROL, USER_DEFINED).map(({ id, text, type }) => ({
      id,
      content: text,
      normalized: type === USER_DEFINED && !startsWithSpace,
    })),
    normalizer: {
      type: 'Sequence',
      normalizers: [...(startsWithSpace ? [{ type: 'Prepend', prepend: SPACE }] : []), replace(' ', SPACE)],
    },
    pre_tokenizer: null,
    model: {
      type: 'BPE',
      vocab: Object.fromEntries(usable.map(({ text, id }) => [text, id])),
      merges: mergesOf(ofType(NORMAL)),
      unk_token: ofType(UNKNOWN)[0].text,
      byte_fallback: true,
    },
    decoder: {
      type: 'Sequence',
      decoders: [
        replace(SPACE, ' '),
        { type: 'ByteFallback' },
        { type: 'Fuse' },
        { type: 'Strip', content: ' ', start: Number(startsWithSpace), stop: 0 },
      ],
    },
  };
}
