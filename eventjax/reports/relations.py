"""Mistakes in relations. Unlike spans, two relations are compared only if they join one pair."""

from collections import Counter
from itertools import zip_longest

from eventjax.scoring import mistakes
from eventjax.scoring.alignment import Pair
from eventjax.scoring.counts import matches
from eventjax.scoring.mentions import Mention
from eventjax.scoring.mistakes import MISSED, SPURIOUS, WRONG_TYPE, Mistake
from eventjax.scoring.relations import place, places
from eventjax.text.pairs import OTHER

WRONG_DIRECTION = "wrong direction"
KINDS = MISSED, SPURIOUS, WRONG_TYPE, WRONG_DIRECTION


def find_mistakes(gold: list[Mention], predicted: list[Mention]) -> list[Mistake]:
    """Each unmatched relation is part of exactly one mistake."""
    groups = mistakes.unmatched(gold, predicted, place)
    return [_mistake(*both) for sides in groups for both in zip_longest(*sides)]


def confusions(pairs: list[Pair], gold: list[Mention], predicted: list[Mention]) -> Counter:
    """Counts of `undirected` relations by (gold, predicted) label, with None for Other."""
    counts = mistakes.confusions(matches(gold, predicted), find_mistakes(gold, predicted))
    counts[None, None] = len(places(pairs, OTHER.__eq__).difference(map(place, gold + predicted)))
    return counts


def _mistake(gold: Mention | None, predicted: Mention | None) -> Mistake:
    if gold is None or predicted is None:
        return Mistake(MISSED if gold else SPURIOUS, gold, predicted)
    kind = WRONG_DIRECTION if gold.label == predicted.label else WRONG_TYPE
    return Mistake(kind, gold, predicted)
