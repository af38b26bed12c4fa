"""Scores of the layers that are plain spans, and of their attributes."""

from collections import Counter

from eventjax.document import Document, Sentence
from eventjax.scoring.alignment import Pair, align
from eventjax.scoring.counts import Score, rates, score_mentions
from eventjax.scoring.mentions import both_sides, mentions


def score_triggers(gold: list[Document], predicted: list[Document]) -> Score:
    """For `accuracy`, a token in several triggers must have the tags of them all."""
    pairs = align(gold, predicted, "triggers")
    wrong = sum(len({token for token, *_ in _tags(p.gold) ^ _tags(p.predicted)}) for p in pairs)
    tokens = sum(len(pair.gold.tokens) for pair in pairs)
    return _score_spans(pairs, "triggers") | {"accuracy": (tokens - wrong) / max(tokens, 1)}


def score_entities(gold: list[Document], predicted: list[Document]) -> Score:
    return _score_spans(align(gold, predicted, "entities"), "entities")


def _score_spans(pairs: list[Pair], layer: str) -> Score:
    score = score_mentions(*both_sides(pairs, layer))
    expected = _attributes(pairs, "gold", layer)
    if not expected:
        return score
    found = _attributes(pairs, "predicted", layer)
    counts = [
        Counter(name for name, *_ in c.elements()) for c in (expected & found, expected, found)
    ]
    names = sorted(counts[1] | counts[2])
    return score | {"attributes": {name: rates(*(c[name] for c in counts)) for name in names}}


def _attributes(pairs: list[Pair], side: str, layer: str) -> Counter[tuple]:
    """Each with its value and its span, since it is right only on a span that is right."""
    found: Counter[tuple] = Counter()
    for index, pair in enumerate(pairs):
        sentence = getattr(pair, side)
        spans = getattr(sentence, layer) or ()
        if any(span.attributes for span in spans):
            own = mentions(sentence, layer, index, pair.has_characters)
            for span, mention in zip(spans, own, strict=True):
                attributes = (span.attributes or {}).items()
                found.update((name, value, mention) for name, value in attributes if value)
    return found


def _tags(sentence: Sentence) -> set[tuple[int, bool, str]]:
    """BIO tags other than O: the token, whether it begins a trigger, and the type."""
    return {
        (token, token == span.start, span.label)
        for span in sentence.triggers or ()
        for token in range(span.start, span.end)
    }
