"""Texts as the mean of their words' vectors, reduced by principal components."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from eventjax.features.arrays import Arrays, unit_length
from eventjax.features.vectors import Vectors


@dataclass(frozen=True, eq=False)
class MeanVectors:
    vectors: Vectors
    centre: np.ndarray  # [dim]
    components: np.ndarray  # [size, dim]

    @classmethod
    def fit(cls, texts: list[list[str]], vectors: Vectors, size: int) -> Self:
        means = _means(texts, vectors)
        centre = means.mean(axis=0)
        return cls(vectors, centre, np.linalg.svd(means - centre, full_matrices=False).Vh[:size])

    @property
    def name(self) -> str:
        return f"Word vectors, {len(self.components)} components"

    def encode(self, texts: list[list[str]]) -> np.ndarray:
        """[texts, size], at unit length like TF-IDF, so that the same penalties suit both."""
        return unit_length((_means(texts, self.vectors) - self.centre) @ self.components.T)

    def arrays(self) -> Arrays:
        """All but the word vectors, which have files of their own."""
        return {"centre": self.centre, "components": self.components}

    @classmethod
    def from_arrays(cls, arrays: Arrays, vectors: Vectors) -> Self:
        return cls(vectors, arrays["centre"], arrays["components"])


def _means(texts: list[list[str]], vectors: Vectors) -> np.ndarray:
    """As in fastText's sentence vectors, each word is first brought to unit length."""
    rows: dict[str, int] = {}
    numbered = [[rows.setdefault(word, len(rows)) for word in text] for text in texts]
    table = unit_length(vectors.lookup(list(rows))[0])
    means = [table[text].sum(axis=0) / max(len(text), 1) for text in numbered]
    return np.array(means, np.float32).reshape(len(texts), vectors.dim)
