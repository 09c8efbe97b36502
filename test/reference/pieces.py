"""Writes test/fixtures/tokenizers: a small SentencePiece model made as InternLM2's is, and the library's ids for some texts."""

import io
import json
from pathlib import Path

import sentencepiece

ROOT = Path(__file__).parents[2]
TEXTS = [
    "A cat on the software.",
    "  two spaces,   three,\tand a tab\n\nbefore the end ",
    "Un café crème ☕🥐, 咖啡。",
    "<table> is a piece, and so is    ; <tab is not",
    "sssss 12345 ﬁ e\u0301 \ufeff",
]

model = io.BytesIO()
sentencepiece.SentencePieceTrainer.train(
    sentence_iterator=iter([*(ROOT / "LICENSE").read_text().splitlines(), *TEXTS[:3]]),
    model_writer=model,
    model_type="bpe",
    vocab_size=600,
    byte_fallback=True,
    add_dummy_prefix=False,
    remove_extra_whitespaces=False,
    normalization_rule_name="identity",
    user_defined_symbols=["<table>", "\n\n", "▁▁", "▁▁▁▁"],
)
folder = ROOT / "test/fixtures/tokenizers"
(folder / "tokenizer.model").write_bytes(model.getvalue())
encode = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue()).encode
(folder / "ids.json").write_text(json.dumps({text: encode(text) for text in TEXTS}) + "\n")
