"""Tuning a multi-label classifier on its training set alone."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from eventjax.components import Range, Seed
from eventjax.errors import UserError
from eventjax.recipes.classical.classifiers import Estimator, Features
from eventjax.tasks.task import Metric

Folds = list[tuple[np.ndarray, np.ndarray]]  # the documents to fit on, and those held out


class Decision(NamedTuple):
    """From scores to labels."""

    threshold: float
    at_least_one: bool  # whether the best label is given even below the threshold

    def __str__(self) -> str:
        return f"threshold {self.threshold:g}{', at least one' if self.at_least_one else ''}"

    def __call__(self, scores: np.ndarray) -> np.ndarray:
        chosen = scores > self.threshold  # [documents, labels]
        chosen[np.arange(len(scores)), scores.argmax(axis=1)] |= self.at_least_one
        return chosen


# Of equals the first wins, so the plainest come first.
DECISIONS = [
    Decision((20 + step) / 40, at_least_one)
    for step in sorted(range(-16, 17), key=abs)
    for at_least_one in (False, True)
]


class Trial(NamedTuple):
    f1: float  # over the held-out documents of all folds together
    estimator: Estimator
    decision: Decision


@dataclass(frozen=True, kw_only=True)
class CrossValidation:
    folds: Annotated[int, Range(2, 101)] = 5
    select_by: Metric = "seqeval_micro"
    seed: Seed = 0

    def split(self, texts: list[list[str]]) -> Folds:
        """Copies of a text share a fold, or the classifier that memorises best would win."""
        from sklearn.model_selection import GroupKFold

        distinct: dict[tuple[str, ...], int] = {}
        groups = [distinct.setdefault(tuple(text), len(distinct)) for text in texts]
        if len(distinct) < self.folds:
            raise UserError(
                f"folds is {self.folds}, but the number of different training documents is "
                f"{len(distinct)}. Add documents, or lower folds."
            )
        folds = GroupKFold(self.folds, shuffle=True, random_state=self.seed)
        return list(folds.split(groups, groups=groups))

    def trial(
        self, estimator: Estimator, features: Features, truth: np.ndarray, folds: Folds
    ) -> Trial:
        scores, axis = np.zeros(truth.shape), 0 if "macro" in self.select_by else None
        for fit, held in folds:
            scores[held] = estimator.fit(features[fit], truth[fit], self.seed).scores(
                features[held]
            )

        def f1(decision: Decision) -> float:
            """The scorer's figure, on arrays: it is needed thousands of times."""
            chosen = decision(scores)
            right = (chosen & truth).sum(axis)
            return float(np.mean(2 * right / (chosen.sum(axis) + truth.sum(axis))))

        best = max(DECISIONS, key=f1)
        return Trial(f1(best), estimator, best)
