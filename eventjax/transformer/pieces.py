"""Words to the ids of their pieces."""

import json
from collections.abc import Sequence
from functools import partial
from typing import Any

import tokenizers

from eventjax.errors import UserError
from eventjax.text.invisible import visible
from eventjax.transformer.files import (
    TOKENIZER,
    TOKENIZER_OPTIONS,
    VOCABULARY,
    Files,
    damaged,
    read_json,
)

NORMALIZER_OPTIONS = {  # tokenizer_config.json overrules tokenizer.json, as in transformers
    "do_lower_case": "lowercase",
    "strip_accents": "strip_accents",
    "tokenize_chinese_chars": "handle_chinese_chars",
}


class Tokenizer:
    def __init__(self, files: Files, vocab_size: int) -> None:
        path = files.get(TOKENIZER) or files[VOCABULARY]
        try:
            spec = _specification(files)
            tokenizer: Any = tokenizers.Tokenizer.from_str(json.dumps(spec))
            # Both versions, as transformers 4 holds an environment below 1.0.
            if tokenizers.__version__.startswith("0."):
                tokenizer.encode_special_tokens = True
                self._encode = tokenizer.encode_batch
            else:
                tokenizer = tokenizer.compile()
                self._encode = partial(tokenizer.encode_batch, encode_special_tokens=True)
            self.cls, self.sep = tokenizer.encode("").ids
            model = spec["model"]
            self._unknown = model["unk_id"] if "unk_id" in model else _unknown_id(model)
        except UserError:
            raise
        except Exception as error:  # tokenizers raises nothing narrower
            raise damaged(path, repr(error)) from None
        self._path, self._vocab_size = path, vocab_size

    def split(self, words: Sequence[str]) -> list[list[int]]:
        """Each word's ids. One of which nothing is left, such as a zero-width space, is unknown."""
        distinct = list(dict.fromkeys(words))
        # Encoding replaces lone surrogates.
        texts = [visible(word).encode(errors="replace").decode() for word in distinct]
        ids = [e.ids or [self._unknown] for e in self._encode(texts, add_special_tokens=False)]
        if max(self.cls, self.sep, *map(max, ids)) >= self._vocab_size:
            raise damaged(self._path, f"it has more than the model's {self._vocab_size} pieces")
        return list(map(dict(zip(distinct, ids, strict=True)).__getitem__, words))


def _unknown_id(model: dict[str, Any]) -> int:
    return model["vocab"][model["unk_token"]]


def _specification(files: Files) -> dict[str, Any]:
    options = read_json(files[TOKENIZER_OPTIONS]) if TOKENIZER_OPTIONS in files else {}
    if TOKENIZER in files:
        spec = read_json(files[TOKENIZER])
    elif (kind := options.get("tokenizer_class") or "BertTokenizer").startswith("BertTokenizer"):
        spec = _word_piece(files[VOCABULARY].read_text("utf-8").removesuffix("\n").split("\n"))
    else:
        raise UserError(
            f"{files[TOKENIZER_OPTIONS]}: a {kind} cannot be built from {VOCABULARY}. "
            f"Choose a model that has a {TOKENIZER}."
        )
    if (spec["normalizer"] or {}).get("type") == "BertNormalizer":
        spec["normalizer"] |= {b: options[a] for a, b in NORMALIZER_OPTIONS.items() if a in options}
    return spec | {"truncation": None, "padding": None}


def _word_piece(pieces: list[str]) -> dict[str, Any]:
    """BERT's own tokenizer, as a tokenizer.json would give it."""
    ids = {piece: number for number, piece in enumerate(pieces)}
    return {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {
            "type": "BertNormalizer",
            "clean_text": True,
            "handle_chinese_chars": True,
            "strip_accents": None,
            "lowercase": not any(piece.isascii() and piece[:1].isupper() for piece in pieces),
        },
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "model": {
            "type": "WordPiece",
            "vocab": ids,
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
        },
        "post_processor": {
            "type": "BertProcessing",
            "cls": ["[CLS]", ids["[CLS]"]],
            "sep": ["[SEP]", ids["[SEP]"]],
        },
        "decoder": None,
    }
