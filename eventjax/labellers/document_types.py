"""Any number of labels for a document, by the classifier that cross-validation finds best."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from eventjax import workdir as workdirs
from eventjax.config import Settings
from eventjax.corpora.splits import Splits
from eventjax.document import Document
from eventjax.features.arrays import load_arrays, save_arrays
from eventjax.features.lexicon import word_form
from eventjax.features.mean_vectors import MeanVectors
from eventjax.features.tfidf import Tfidf
from eventjax.features.vectors import Vectors
from eventjax.labellers.classical import fitting
from eventjax.labellers.classifiers import Linear, Trees, recipes
from eventjax.labellers.cross_validation import CrossValidation, Decision, Trial
from eventjax.labellers.inputs import Inputs
from eventjax.labellers.labeller import Labeller, Outcome
from eventjax.scoring.counts import Score
from eventjax.scoring.documents import has_layer
from eventjax.scoring.labels import score_labels
from eventjax.workdir import WEIGHTS

log = logging.getLogger(__name__)

COMPONENTS = 25, 100  # the sizes to which the mean word vector is reduced


@dataclass
class DocumentTypes(Labeller):
    settings: Settings
    labels: list[str]
    encoder: Tfidf | MeanVectors
    classifier: Linear | Trees
    decision: Decision

    @classmethod
    def fit(cls, settings: Settings, splits: Splits, workdir: Path) -> tuple[Self, Outcome]:
        with fitting(settings, splits, workdir) as inputs:
            candidates = list(cls._candidates(inputs))
        best, trial = max(candidates, key=lambda candidate: candidate[1].f1)
        log.info(f"Keeping {best.name(trial)} ({trial.recipe}, {trial.decision}).")
        best.write(workdir)
        return best, Outcome(details={"classifiers": _compare(candidates, best, splits)})

    @classmethod
    def _candidates(cls, inputs: Inputs) -> Iterator[tuple[Self, Trial]]:
        """Each kind of classifier on each kind of features, tuned, then fitted on all of train."""
        settings, texts = inputs.settings, _texts(inputs.train, inputs.settings)
        given = [document.labels or [] for document in inputs.train]
        # The commonest first, as the first wins a tie for "at least one".
        labels = [label for label, _ in Counter(x for each in given for x in each).most_common()]
        truth = np.array([[label in each for label in labels] for each in given])
        validation = CrossValidation(texts, truth, settings)
        for encoder in _encoders(texts, inputs.vectors()):
            features = encoder.encode(texts)
            for choices in recipes(features).values():
                trial = validation.best(choices, features)
                classifier = trial.recipe.fit(features, truth, settings.seed)
                candidate = cls(settings, labels, encoder, classifier, trial.decision)
                log.info(f"{candidate.name(trial)}: {100 * trial.f1:.1f} in cross-validation.")
                yield candidate, trial

    def name(self, trial: Trial) -> str:
        return f"{self.encoder.name}, {trial.recipe.kind}"

    def label(self, documents: list[Document]) -> list[Document]:
        features = self.encoder.encode(_texts(documents, self.settings))
        chosen = self.decision(self.classifier.scores(features))
        return [
            replace(document, labels=sorted(self.labels[index] for index in np.flatnonzero(row)))
            for document, row in zip(documents, chosen, strict=True)
        ]

    def write(self, workdir: Path) -> None:
        folder = workdir / workdirs.MODEL
        if isinstance(self.encoder, MeanVectors):
            self.encoder.vectors.save(folder)
        save_arrays(folder / WEIGHTS, self.encoder.arrays() | self.classifier._asdict())
        self._write_manifest(folder, labels=self.labels, decision=self.decision._asdict())

    @classmethod
    def load(cls, folder: Path, settings: Settings, manifest: dict[str, Any]) -> Self:
        arrays = load_arrays(folder / WEIGHTS)
        encoder = (
            Tfidf.from_arrays(arrays)
            if "terms" in arrays
            else MeanVectors.from_arrays(arrays, Vectors.load(folder))
        )
        kind = Trees if "roots" in arrays else Linear
        classifier = kind(*(arrays[name] for name in kind._fields))
        decision = Decision(**manifest["decision"])
        return cls(settings, manifest["labels"], encoder, classifier, decision)


def _texts(documents: list[Document], settings: Settings) -> list[list[str]]:
    return [
        [word_form(token, settings.lowercase) for s in document.sentences for token in s.tokens]
        for document in documents
    ]


def _encoders(texts: list[list[str]], vectors: Vectors | None) -> Iterator[Tfidf | MeanVectors]:
    """They see no labels, so one fit serves every fold."""
    if vectors is not None:
        for size in sorted({min(size, vectors.dim, len(texts)) for size in COMPONENTS}):
            yield MeanVectors.fit(texts, vectors, size)
    yield Tfidf.fit(texts, characters=False)
    yield Tfidf.fit(texts, characters=True)


def _compare(
    candidates: Sequence[tuple[DocumentTypes, Trial]], best: DocumentTypes, splits: Splits
) -> list[dict[str, Any]]:
    """The report's table. Every accuracy is over the same labels, those of any split."""
    scored = {name: split for name, split in vars(splits).items() if has_layer(split, "labels")}
    known = {label for split in scored.values() for d in split for label in d.labels or ()}

    def scores(labeller: DocumentTypes) -> dict[str, Score]:
        return {
            name: score_labels(split, labeller.label(split), known)
            for name, split in scored.items()
        }

    rows = [
        {
            "name": candidate.name(trial),
            "setting": f"{trial.recipe}, {trial.decision}",
            "chosen": candidate is best,
            "cross_validation": trial.f1,
            "scores": scores(candidate),
        }
        for candidate, trial in candidates
    ]
    baseline = {"name": "Always no", "setting": "", "chosen": False, "cross_validation": 0.0}
    return [*rows, baseline | {"scores": scores(replace(best, decision=Decision(1.0, False)))}]
