"""A pair's relation and direction, by logistic regression on Doc2Vec vectors."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from eventjax import workdir as workdirs
from eventjax.config import Settings
from eventjax.corpora.splits import Splits
from eventjax.document import Document, Sentence
from eventjax.errors import UserError
from eventjax.features.arrays import load_arrays, save_arrays, unit_length
from eventjax.features.doc2vec import Doc2Vec
from eventjax.labellers.classical import fitting
from eventjax.labellers.labeller import Labeller, Outcome
from eventjax.tasks.pairs import Pair, Pairs, label_of, with_negatives
from eventjax.tasks.relations import MARGIN
from eventjax.workdir import WEIGHTS

C = 0.3  # the inverse of the penalty on the weights
EMPHASIS = np.array([1, 1, 2, 1], np.float32)  # the words between a pair say most about it
BATCH = 4096  # pairs encoded at a time, since raw text has very many


@dataclass
class PairLogreg(Labeller):
    settings: Settings
    classes: list[str]
    doc2vec: Doc2Vec
    weights: np.ndarray  # [features, classes]
    biases: np.ndarray  # [classes]

    def __post_init__(self) -> None:
        self.labels = sorted(set(map(label_of, self.classes)))

    @classmethod
    def fit(cls, settings: Settings, splits: Splits, workdir: Path) -> tuple[Self, Outcome]:
        if not settings.doc2vec:
            raise UserError("doc2vec is 0, but pair_logreg reads nothing else. Set it to 100.")
        with fitting(settings, splits, workdir) as inputs:
            train = with_negatives(
                inputs.train, settings.negatives, settings.max_gap, settings.seed
            )
            pairs = Pairs(train, settings.max_gap)
            texts = [sentence.tokens for sentence in pairs.sentences]
            doc2vec = Doc2Vec.fit(texts, settings.doc2vec, settings.seed)
            classes, weights, biases = _regress(pairs, doc2vec, settings)
        labeller = cls(settings, classes, doc2vec, weights, biases)
        labeller.write(workdir)
        return labeller, Outcome()

    def label(self, documents: list[Document]) -> list[Document]:
        pairs = Pairs(documents, self.settings.max_gap)
        choices: list[tuple[str, float]] = []
        for features in _encode(pairs, self.doc2vec):
            logits = features @ self.weights + self.biases  # [pairs, classes]
            chances = 1 / np.exp(logits - logits.max(axis=1, keepdims=True)).sum(axis=1)
            names = (self.classes[index] for index in logits.argmax(axis=1))
            choices += zip(names, chances.tolist(), strict=True)
        return pairs.annotate(choices)

    def write(self, workdir: Path) -> None:
        folder = workdir / workdirs.MODEL
        self.doc2vec.save(folder)
        save_arrays(folder / WEIGHTS, {"weights": self.weights, "biases": self.biases})
        self._write_manifest(folder, classes=self.classes)

    @classmethod
    def load(cls, folder: Path, settings: Settings, manifest: dict[str, Any]) -> Self:
        arrays = load_arrays(folder / WEIGHTS)
        return cls(settings, manifest["classes"], Doc2Vec.load(folder), **arrays)


def _encode(pairs: Pairs, doc2vec: Doc2Vec) -> Iterator[np.ndarray]:
    """Batches of [pairs, 4 * size]: the sentence, and the words left of, between and right."""
    for start in range(0, len(pairs.items), BATCH):
        batch = pairs.items[start : start + BATCH]
        texts = [text for pair in batch for text in _texts(pair, pairs.sentences[pair.sentence])]
        vectors = unit_length(doc2vec.infer(texts)).reshape(len(batch), len(EMPHASIS), -1)
        yield (vectors * EMPHASIS[:, None]).reshape(len(batch), -1)


def _texts(pair: Pair, sentence: Sentence) -> list[list[str]]:
    left, between, right = pair.parts(len(sentence.tokens))
    start, stop = max(between.start - MARGIN, 0), between.stop + MARGIN
    bounds = (start, stop), (start, left.stop), (between.start, between.stop), (right.start, stop)
    return [sentence.tokens[first:last] for first, last in bounds]


def _regress(
    pairs: Pairs, doc2vec: Doc2Vec, settings: Settings
) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The classes, with their weights and biases."""
    from sklearn.linear_model import LogisticRegression

    classes, truth = np.unique([pair.gold for pair in pairs.items], return_inverse=True)
    if len(classes) < 2:
        raise UserError(
            f"Every training pair of {settings.data} is {label_of(classes[0])}, in one direction. "
            "Add pairs labelled Other, or set negatives to 1 to draw some."
        )
    trust = np.array([pair.weight for pair in pairs.items])
    counts = np.maximum(np.bincount(truth, trust), 1)
    importance = trust * (counts.max() / counts)[truth] ** settings.class_weights
    features = np.concatenate([*_encode(pairs, doc2vec)])
    fitted = LogisticRegression(C=C, max_iter=300).fit(features, truth, importance)
    weights, biases = fitted.coef_, fitted.intercept_
    if len(classes) == 2:  # scikit-learn then leaves out the first class, whose logit is zero
        weights, biases = np.insert(weights, 0, 0, axis=0), np.insert(biases, 0, 0)
    return classes.tolist(), weights.T, biases
