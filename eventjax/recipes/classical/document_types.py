"""Any number of labels for a document, by the classifier that cross-validation finds best."""

import logging
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from eventjax import workdir as workdirs
from eventjax.components import Config
from eventjax.corpora.splits import Splits
from eventjax.document import Document
from eventjax.features.arrays import load_arrays, save_arrays
from eventjax.features.vectors import Vectors
from eventjax.features.word_vectors import VectorSettings, word_form
from eventjax.model.predictor import Predictor, Stage
from eventjax.recipes.classical.classifiers import Linear, Trees, estimators
from eventjax.recipes.classical.cross_validation import CrossValidation, Decision, Trial
from eventjax.recipes.classical.mean_vectors import MeanVectors
from eventjax.recipes.classical.recipe import ClassicalRecipe
from eventjax.recipes.classical.tfidf import Tfidf
from eventjax.scoring.documents import has_layer
from eventjax.scoring.labels import score_labels
from eventjax.tasks.labels import Labels
from eventjax.training.recipe import Outcome

log = logging.getLogger(__name__)

COMPONENTS = 25, 100  # the sizes to which the mean word vector is reduced


@dataclass(frozen=True)
class DocumentTypes(Predictor):
    config: Config
    labels: list[str]
    vectoriser: Tfidf | MeanVectors
    classifier: Linear | Trees
    decision: Decision

    def stages(self) -> list[Stage]:
        return [Stage(self.config.build(Labels, labels=dict.fromkeys(self.labels, 0)), self.label)]

    def label(self, documents: list[Document]) -> list[Document]:
        features = self.vectoriser.encode(_texts(documents, self.config["lowercase"]))
        chosen = self.decision(self.classifier.scores(features))
        return [
            replace(
                document,
                labels=sorted(self.labels[index] for index in np.flatnonzero(row)),
                label_scores=None,
            )
            for document, row in zip(documents, chosen, strict=True)
        ]

    def write(self, folder: Path) -> None:
        if isinstance(self.vectoriser, MeanVectors):
            self.vectoriser.vectors.save(folder)
        save_arrays(folder / workdirs.WEIGHTS, self.vectoriser.arrays() | self.classifier._asdict())
        fields = {"labels": self.labels, "decision": self.decision._asdict()}
        workdirs.write_record(folder / workdirs.MANIFEST, settings=self.config.resolved, **fields)

    @classmethod
    def read(cls, folder: Path, config: Config, manifest: dict[str, Any]) -> Self:
        arrays = load_arrays(folder / workdirs.WEIGHTS)
        vectoriser = (
            Tfidf.from_arrays(arrays)
            if "terms" in arrays
            else MeanVectors.from_arrays(arrays, Vectors.load(folder))
        )
        kind = Trees if "roots" in arrays else Linear
        classifier = kind(*(arrays[name] for name in kind._fields))
        config.resolved = manifest["settings"] | config.resolved
        return cls(
            config, manifest["labels"], vectoriser, classifier, Decision(**manifest["decision"])
        )


class DocumentTypesRecipe(ClassicalRecipe):
    kind = DocumentTypes

    def __init__(self, config: Config) -> None:
        super().__init__(config, config.build(Labels))
        self.features, self.validation = config.build(VectorSettings), config.build(CrossValidation)

    def solve(self, train: list[Document], splits: Splits, workdir: Path) -> Outcome:
        candidates = list(self._candidates(train))
        best, trial = max(candidates, key=lambda candidate: candidate[1].f1)
        log.info(f"Keeping {_name(best, trial)} ({trial.estimator}, {trial.decision}).")
        return Outcome(best, details={"classifiers": _compare(candidates, best, splits)})

    def _candidates(self, train: list[Document]) -> Iterator[tuple[DocumentTypes, Trial]]:
        """Each kind of classifier on each kind of features, tuned, then fitted on all of train."""
        texts, given = _texts(train, self.features.lowercase), [d.labels or [] for d in train]
        # The commonest first, as the first wins a tie for "at least one".
        labels = [label for label, _ in Counter(x for each in given for x in each).most_common()]
        truth = np.array([[label in each for label in labels] for each in given])
        folds = self.validation.split(texts)
        for vectoriser in _vectorisers(texts, self.features.word_vectors(train)):
            features = vectoriser.encode(texts)
            for choices in estimators(features).values():
                trials = (self.validation.trial(x, features, truth, folds) for x in choices)
                trial = max(trials, key=lambda trial: trial.f1)
                classifier = trial.estimator.fit(features, truth, self.features.seed)
                model = DocumentTypes(self.config, labels, vectoriser, classifier, trial.decision)
                log.info(f"{_name(model, trial)}: {100 * trial.f1:.1f} in cross-validation.")
                yield model, trial


def _name(model: DocumentTypes, trial: Trial) -> str:
    return f"{model.vectoriser.name}, {trial.estimator.kind}"


def _texts(documents: list[Document], lowercase: bool) -> list[list[str]]:
    return [[word_form(t, lowercase) for s in d.sentences for t in s.tokens] for d in documents]


def _vectorisers(texts: list[list[str]], vectors: Vectors | None) -> Iterator[Tfidf | MeanVectors]:
    """They see no labels, so one fit serves every fold."""
    if vectors is not None:
        for size in sorted({min(size, vectors.dim, len(texts)) for size in COMPONENTS}):
            yield MeanVectors.fit(texts, vectors, size)
    yield Tfidf.fit(texts, characters=False)
    yield Tfidf.fit(texts, characters=True)


def _compare(
    candidates: list[tuple[DocumentTypes, Trial]], best: DocumentTypes, splits: Splits
) -> list[dict[str, Any]]:
    """The report's table. Every accuracy is over the same labels, those of any split."""
    scored = {name: split for name, split in vars(splits).items() if has_layer(split, "labels")}
    known = {label for split in scored.values() for d in split for label in d.labels or ()}

    def row(model: DocumentTypes, name: str, setting: str, f1: float) -> dict[str, Any]:
        scores = {key: score_labels(gold, model.label(gold), known) for key, gold in scored.items()}
        fields = {"chosen": model is best, "cross_validation": f1, "scores": scores}
        return {"name": name, "setting": setting, **fields}

    rows = [row(x, _name(x, t), f"{t.estimator}, {t.decision}", t.f1) for x, t in candidates]
    return [*rows, row(replace(best, decision=Decision(1.0, False)), "Always no", "", 0.0)]
