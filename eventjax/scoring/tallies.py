"""A score kept as counts for each sentence or document, so that any resample can be scored."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from eventjax.document import Document
from eventjax.scoring import labels as document_labels
from eventjax.scoring.alignment import align
from eventjax.scoring.counts import matches
from eventjax.scoring.mentions import Mention, both_sides
from eventjax.scoring.relations import scored_sides
from eventjax.scoring.tagged import seqeval_sides

Sides = tuple[list[Mention], list[Mention]]


@dataclass(frozen=True, eq=False)
class Tally:
    units: int  # sentences, or documents for their labels
    entries: np.ndarray  # [mentions, 3]: the unit, the label, and 0 right, 1 gold or 2 predicted
    gold_labels_only: bool  # whether the mean over labels skips those that are only predicted

    @classmethod
    def of(cls, gold: list[Document], predicted: list[Document], layer: str, metric: str) -> Self:
        """`metric` is a value of `select_by`. For micro F1, all labels are counted as one."""
        units, (expected, found) = _sides(gold, predicted, layer, metric)
        names = sorted({mention.label for mention in expected + found})
        numbers = {name: number if "macro" in metric else 0 for number, name in enumerate(names)}
        entries = [
            (mention.sentence, numbers[mention.label], side)
            for side, mentions in enumerate((matches(expected, found), expected, found))
            for mention in mentions
        ]
        return cls(max(units, 1), np.array(entries, np.int32).reshape(-1, 3), layer == "relations")

    def scores(self, weights: np.ndarray) -> np.ndarray:
        """The F1 of each resample, from how often it holds each unit, [resamples, units]."""
        right, expected, found = (self._counts @ weights.T).reshape(3, -1, len(weights))
        f1 = 2 * right / np.maximum(expected + found, 1)  # [labels, resamples]
        present = (expected if self.gold_labels_only else expected + found) > 0
        return f1.sum(axis=0) / np.maximum(present.sum(axis=0), 1)

    @cached_property
    def _counts(self) -> Any:
        from scipy.sparse import csr_array

        unit, label, side = self.entries.T
        labels = label.max(initial=0) + 1
        cells = (side * labels + label, unit)
        return csr_array((np.ones(len(unit)), cells), shape=(3 * labels, self.units))


def _sides(
    gold: list[Document], predicted: list[Document], layer: str, metric: str
) -> tuple[int, Sides]:
    if layer == "labels":
        known = [index for index, document in enumerate(gold) if document.labels is not None]
        gold, predicted = [gold[i] for i in known], [predicted[i] for i in known]
        return len(known), document_labels.both_sides(gold, predicted)
    pairs = align(gold, predicted, layer)
    if metric.startswith("seqeval"):
        return len(pairs), seqeval_sides(pairs, layer)
    return len(pairs), scored_sides(pairs) if layer == "relations" else both_sides(pairs, layer)
