"""Whether predictions are right as often as their scores say."""

from collections import Counter
from collections.abc import Iterator, Sequence
from operator import itemgetter
from statistics import fmean
from typing import Any, NamedTuple

from eventjax.document import Document, Sentence, sentences_of
from eventjax.scoring import labels
from eventjax.scoring.alignment import align
from eventjax.scoring.answers import is_answers
from eventjax.scoring.mentions import (
    PREDICATE_LABELS,
    Mention,
    argument_pieces,
    frame_numbers,
    mentions,
)
from eventjax.scoring.relations import place, unscored_places
from eventjax.text.pairs import OTHER, UNLABELLED

BINS = 10

Scored = tuple[Mention, float | None]


class Outcomes(NamedTuple):
    """Of the predictions that have a score, the surest first."""

    scores: list[float]
    right: list[bool]


class Bin(NamedTuple):
    number: int  # from 0
    score: float  # the mean
    right: float  # the share
    size: int


def outcomes(gold: list[Document], predicted: list[Document], layer: str) -> Outcomes:
    """Matching is one to one: of equal predictions, the surest is the right one.

    Empty if a score is no probability, as another system's may be, and against SemEval's answers.
    """
    if not _has_probabilities(predicted, layer) or (layer == "relations" and is_answers(gold)):
        return Outcomes([], [])
    if layer == "labels":
        truths, found = _label_sides(gold, predicted)
    else:
        truths, found = _sides(gold, predicted, layer)
    expected = Counter(truths)
    scored = [(mention, score) for mention, score in found if score is not None]
    result = Outcomes([], [])
    for mention, score in sorted(scored, key=itemgetter(1), reverse=True):
        result.scores.append(score)
        result.right.append(expected[mention] > 0)
        expected[mention] -= 1
    return result


def reliability(scores: Sequence[float], right: Sequence[bool]) -> list[Bin]:
    """The bins [0, 0.1), ... [0.9, 1] that hold a prediction."""
    bins: list[list[tuple[float, bool]]] = [[] for _ in range(BINS)]
    for outcome in zip(scores, right, strict=True):
        bins[min(int(outcome[0] * BINS), BINS - 1)].append(outcome)
    return [
        Bin(number, fmean(score for score, _ in held), fmean(hit for _, hit in held), len(held))
        for number, held in enumerate(bins)
        if held
    ]


def calibration_error(scores: Sequence[float], right: Sequence[bool]) -> float:
    """The expected calibration error: the bins' gaps between score and share right, by size."""
    gaps = (bin.size * abs(bin.score - bin.right) for bin in reliability(scores, right))
    return sum(gaps) / max(len(scores), 1)


def _has_probabilities(documents: list[Document], layer: str) -> bool:
    scores = [score for score in _scores(documents, layer) if score is not None]
    return bool(scores) and all(0 <= round(score, 2) <= 1 for score in scores)  # 1.0001 is one


def _scores(documents: list[Document], layer: str) -> Iterator[float | None]:
    if layer == "labels":
        return (score for d in documents for score in (d.label_scores or {}).values())
    items = (item for s in sentences_of(documents) for item in _items(s, layer))
    if layer == "frames":
        items = (span for f in items for span in f.arguments if span.label not in PREDICATE_LABELS)
    return (item.score for item in items)


def _label_sides(
    gold: list[Document], predicted: list[Document]
) -> tuple[list[Mention], list[Scored]]:
    expected, found = labels.both_sides(gold, predicted)
    return expected, [(m, (predicted[m.sentence].label_scores or {}).get(m.label)) for m in found]


def _sides(
    gold: list[Document], predicted: list[Document], layer: str
) -> tuple[list[Mention], list[Scored]]:
    pairs = align(gold, predicted, layer)
    expected: list[Mention] = []
    found: list[Scored] = []
    for index, pair in enumerate(pairs):
        where, numbers = (layer, index, pair.has_characters), frame_numbers(pair, layer)
        expected += (mention for mention, _ in _mentions(pair.gold, *where, numbers[0]))
        found += _mentions(pair.predicted, *where, numbers[1])
    if layer == "relations":
        unscored = unscored_places(pairs)
        found = [(mention, score) for mention, score in found if place(mention) not in unscored]
    return expected, found


def _mentions(
    sentence: Sentence, layer: str, index: int, with_characters: bool, numbers: list[int]
) -> Iterator[Scored]:
    """C-X is not joined to X, as each has its own score."""
    if layer == "frames":
        own = argument_pieces(sentence, index, with_characters, numbers)
    else:
        own = zip(
            mentions(sentence, layer, index, with_characters), _items(sentence, layer), strict=True
        )
    return ((mention, item.score) for mention, item in own)


def _items(sentence: Sentence, layer: str) -> list[Any]:
    items = getattr(sentence, layer) or []
    return (
        [r for r in items if r.label not in (OTHER, UNLABELLED)] if layer == "relations" else items
    )
