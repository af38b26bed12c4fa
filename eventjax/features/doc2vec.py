"""Vectors for whole texts: gensim's distributed bag of words (Le & Mikolov 2014).

A text's vector is the one from which the model best predicts the text's words, in lower case.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from eventjax.errors import UserError
from eventjax.features.arrays import load_arrays, pack_words, save_arrays, unpack_words
from eventjax.features.needs_gensim import require_gensim

FILE = "doc2vec.npz"
TOKENS_READ = 1_500_000  # over all epochs, so that a small corpus is read more often
FEWEST_EPOCHS, MOST_EPOCHS = 40, 200
LEARNING_RATE = 0.05
INFERENCE_RATES = np.linspace(0.025, 0.003, 8).tolist()  # one for each pass over a text


@dataclass(frozen=True, eq=False)
class Doc2Vec:
    words: list[str]
    counts: np.ndarray  # [words], by which negative samples are drawn
    outputs: np.ndarray  # [words, size], the weights that predict each word

    @classmethod
    def fit(cls, texts: Sequence[Sequence[str]], size: int, seed: int) -> Self:
        require_gensim("doc2vec")
        from gensim.models.doc2vec import TaggedDocument

        tokens = sum(map(len, texts))
        if not tokens:
            raise UserError("There is no text to train Doc2Vec on. Give data that has words.")
        corpus = [TaggedDocument(_lower(text), [number]) for number, text in enumerate(texts)]
        epochs = min(max(TOKENS_READ // tokens, FEWEST_EPOCHS), MOST_EPOCHS)
        model = _gensim_model(size, documents=corpus, epochs=epochs, seed=seed)
        return cls(model.wv.index_to_key, model.wv.expandos["count"], model.syn1neg)

    @property
    def size(self) -> int:
        return self.outputs.shape[1]

    def infer(self, texts: Sequence[Sequence[str]]) -> np.ndarray:
        """Float32 [texts, size]; zero for a text with no known word.

        gensim's `infer_vector` starts from Python's hash of the text, which varies by process,
        and draws on from where the last text stopped. Here each starts from zero and one seed.
        """
        require_gensim("doc2vec")
        from gensim.models.doc2vec_inner import train_document_dbow

        distinct: dict[tuple[str, ...], int] = {}
        rows = [distinct.setdefault(tuple(text), len(distinct)) for text in texts]
        vectors = np.zeros((len(distinct), self.size), np.float32)
        model, work = self._model, np.zeros(self.size, np.float32)
        frozen = {"learn_words": False, "learn_hidden": False, "doctag_vectors": vectors}
        unlocked = np.ones(1, np.float32)
        for text, row in distinct.items():
            words = _lower(text)
            model.random.seed(0)
            for rate in INFERENCE_RATES:
                train_document_dbow(
                    model, words, [row], rate, work, doctags_lockf=unlocked, **frozen
                )
        return vectors[rows]

    @cached_property
    def _model(self) -> Any:
        """Rebuilt from the arrays even after `fit`, so that a loaded copy infers the same."""
        model = _gensim_model(self.size, sorted_vocab=0)
        model.build_vocab_from_freq(dict(zip(self.words, self.counts.tolist(), strict=True)))
        model.syn1neg = self.outputs
        return model

    def save(self, folder: Path) -> None:
        arrays = {"words": pack_words(self.words), "counts": self.counts, "outputs": self.outputs}
        save_arrays(folder / FILE, arrays)

    @classmethod
    def load(cls, folder: Path) -> Self:
        arrays = load_arrays(folder / FILE)
        return cls(unpack_words(arrays["words"]), arrays["counts"], arrays["outputs"])


def _gensim_model(size: int, **options: Any) -> Any:
    from gensim.models import doc2vec

    return doc2vec.Doc2Vec(
        dm=0,
        vector_size=size,
        alpha=LEARNING_RATE,
        min_count=1,
        sample=0,  # frequent words stay: "by" and "from" tell a cause from an effect
        workers=1,  # threads would race, and no two runs agree
        **options,
    )


def _lower(text: Sequence[str]) -> list[str]:
    return [token.lower() for token in text]
