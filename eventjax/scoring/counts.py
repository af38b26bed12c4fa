"""The span scorer: from two lists of mentions to a score object."""

from collections import Counter
from collections.abc import Set
from statistics import fmean
from typing import Any

from eventjax.scoring.mentions import Mention

Score = dict[str, Any]


def matches(gold: list[Mention], predicted: list[Mention]) -> list[Mention]:
    """Matching is one to one, so a mention that the gold holds twice must be predicted twice."""
    return list((Counter(gold) & Counter(predicted)).elements())


def score_mentions(gold: list[Mention], predicted: list[Mention]) -> Score:
    right, expected, found = (
        Counter(mention.label for mention in mentions)
        for mentions in (matches(gold, predicted), gold, predicted)
    )
    per_label = {
        label: rates(right[label], expected[label], found[label])
        for label in sorted(expected | found)
    }
    return {
        **rates(right.total(), expected.total(), found.total()),
        "macro_f1": fmean([row["f1"] for row in per_label.values()] or [0.0]),
        "per_label": per_label,
    }


def set_rates(expected: Set[object], found: Set[object]) -> Score:
    return rates(len(expected & found), len(expected), len(found))


def rates(right: int, expected: int, found: int) -> Score:
    return {
        "precision": right / max(found, 1),
        "recall": right / max(expected, 1),
        "f1": 2 * right / max(expected + found, 1),
        "support": expected,
        "tp": right,
        "fp": found - right,
        "fn": expected - right,
    }
