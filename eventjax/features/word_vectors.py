"""Where a model's word vectors come from: a file, or the text at hand."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from eventjax.components import Seed, Size
from eventjax.corpora import formats
from eventjax.corpora.splits import SAMPLE
from eventjax.document import Document, sentences_of
from eventjax.features.fasttext import train_vectors
from eventjax.features.vectors import Vectors
from eventjax.fingerprints import fingerprint
from eventjax.text.invisible import visible
from eventjax.text.tokens import check_word


@dataclass(frozen=True, kw_only=True)
class VectorSettings:
    vectors: str = ""
    train_vectors: bool = False
    word_size: Size = 64
    lowercase: bool = False
    pool: str = ""
    seed: Seed = 0

    @property
    def ignores(self) -> set[str]:
        if self.vectors:
            return {"train_vectors", "word_size", "pool"}
        return set() if self.train_vectors else {"word_size", "pool"}

    @cached_property
    def given_vectors(self) -> Vectors | None:
        return Vectors.open(self.vectors) if self.vectors else None

    def word_vectors(self, train: list[Document]) -> Vectors | None:
        """The given vectors, or else any that `train_vectors` asks for."""
        if self.vectors or not self.train_vectors:
            return self.given_vectors
        texts = [
            [word_form(token, self.lowercase) for token in sentence.tokens]
            for sentence in sentences_of(chain(train, read_pool(self.pool)))
        ]
        return train_vectors(texts, self.word_size, self.seed)

    def fingerprints(self) -> dict[str, str]:
        return {
            "pool": fingerprint(sentence.tokens for sentence in sentences_of(read_pool(self.pool))),
            "vectors": self.given_vectors.fingerprint if self.given_vectors else "",
        }


def read_pool(name: str) -> Iterator[Document]:
    """The unlabelled text that `pool` names, if any."""
    if name:
        yield from formats.stream(SAMPLE / "pool.txt" if name == "sample" else name)


def word_form(token: str, lowercase: bool = False) -> str:
    """What a token is looked up by. An accent or a nukta may be typed in two ways."""
    check_word(token)
    token = visible(token)
    return unicodedata.normalize("NFC", token.lower() if lowercase else token)
