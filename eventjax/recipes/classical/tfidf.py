"""Texts as TF-IDF over words or character n-grams, kept as arrays and not by pickle."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_matrix

from eventjax.features.arrays import Arrays, pack_words, unpack_words
from eventjax.features.subwords import MAX_CHARACTERS

NGRAMS = range(3, 6)


@dataclass(frozen=True, eq=False)
class Tfidf:
    """(1 + log count) * (1 + log((1 + texts) / (1 + texts with the term))), at unit length."""

    characters: bool  # whether the terms are the n-grams within words, or else the words
    terms: list[str]
    idf: np.ndarray  # [terms]

    @classmethod
    def fit(cls, texts: list[list[str]], characters: bool) -> Self:
        try:
            fitted = _vectorizer(characters, min_df=2).fit(texts)
        except ValueError:  # no term is in two texts
            fitted = _vectorizer(characters).fit(texts)
        return cls(characters, fitted.get_feature_names_out().tolist(), fitted.idf_)

    @property
    def name(self) -> str:
        return "Character n-grams" if self.characters else "Words"

    def encode(self, texts: list[list[str]]) -> csr_matrix:
        """Float32 [texts, terms]."""
        vectorizer = _vectorizer(self.characters, vocabulary=self.terms)
        vectorizer.idf_ = self.idf
        return csr_matrix(vectorizer.transform([*texts, []])[:-1], dtype=np.float32)  # never none

    def arrays(self) -> Arrays:
        kind = np.array(self.characters)
        return {"characters": kind, "terms": pack_words(self.terms), "idf": self.idf}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        return cls(bool(arrays["characters"]), unpack_words(arrays["terms"]), arrays["idf"])


def _vectorizer(characters: bool, **options: Any) -> Any:
    from sklearn.feature_extraction.text import TfidfVectorizer

    def terms(text: list[str]) -> list[str]:
        return [ngram for word in text for ngram in _ngrams(word)] if characters else text

    return TfidfVectorizer(analyzer=terms, sublinear_tf=True, **options)


@lru_cache(maxsize=2**16)
def _ngrams(word: str) -> list[str]:
    marked = f" {word[:MAX_CHARACTERS]} "
    return [marked[i : i + size] for size in NGRAMS for i in range(len(marked) - size + 1)]
