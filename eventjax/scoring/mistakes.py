"""Sorts what the scorer did not match into kinds of mistake."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import NamedTuple

from eventjax.scoring.mentions import Mention

MISSED, SPURIOUS, WRONG_TYPE, WRONG_BOUNDS = "missed", "spurious", "wrong type", "wrong bounds"
KINDS = MISSED, SPURIOUS, WRONG_TYPE, WRONG_BOUNDS


class Mistake(NamedTuple):
    kind: str
    gold: Mention | None
    predicted: Mention | None

    @property
    def mention(self) -> Mention:
        """Either side, for the sentence and predicate that they share."""
        mention = self.gold or self.predicted
        assert mention is not None
        return mention


def find_mistakes(gold: list[Mention], predicted: list[Mention]) -> list[Mistake]:
    """Each unmatched mention is part of exactly one mistake."""
    groups = unmatched(gold, predicted, lambda mention: (mention.sentence, mention.predicate))
    return [mistake for group in groups for mistake in _explain(*group)]


def unmatched(
    gold: list[Mention], predicted: list[Mention], key: Callable[[Mention], Hashable]
) -> Iterable[tuple[list[Mention], list[Mention]]]:
    """For each key, the gold mentions and the predicted ones that the other side lacks."""
    groups: dict[Hashable, tuple[list[Mention], list[Mention]]] = defaultdict(lambda: ([], []))
    expected, found = Counter(gold), Counter(predicted)
    for side, surplus in enumerate((expected - found, found - expected)):
        for mention in surplus.elements():
            groups[key(mention)][side].append(mention)
    return groups.values()


def _same_bounds(a: Mention, b: Mention) -> bool:
    return (a.pieces, a.chars) == (b.pieces, b.chars)


def _overlap(a: Mention, b: Mention) -> bool:
    return any(p[0] < q[1] and q[0] < p[1] for p in a.pieces for q in b.pieces)


# The closest explanation comes first.
_EXPLANATIONS: list[tuple[str, Callable[[Mention, Mention], bool]]] = [
    (WRONG_TYPE, _same_bounds),
    (WRONG_BOUNDS, lambda a, b: a.label == b.label and _overlap(a, b)),
    (WRONG_BOUNDS, _overlap),
]


def _explain(gold: list[Mention], predicted: list[Mention]) -> Iterator[Mistake]:
    for kind, related in _EXPLANATIONS:
        for truth in list(gold):
            if guess := next((guess for guess in predicted if related(truth, guess)), None):
                gold.remove(truth)
                predicted.remove(guess)
                yield Mistake(kind, truth, guess)
    yield from (Mistake(MISSED, truth, None) for truth in gold)
    yield from (Mistake(SPURIOUS, None, guess) for guess in predicted)


def confusions(
    right: list[Mention], mistakes: list[Mistake]
) -> Counter[tuple[str | None, str | None]]:
    """Counts by (gold, predicted) label. None: that side has no span with the same bounds."""
    counts: Counter[tuple[str | None, str | None]] = Counter((m.label, m.label) for m in right)
    for kind, gold, predicted in mistakes:
        if gold and predicted and kind == WRONG_TYPE:
            counts[gold.label, predicted.label] += 1
            continue
        if gold:
            counts[gold.label, None] += 1
        if predicted:
            counts[None, predicted.label] += 1
    return counts
