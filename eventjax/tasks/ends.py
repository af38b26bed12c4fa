"""Finding the spans that relations link, in raw text.

What a finder gives is a proposal: a pair that has a score, and waits for its label.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice, takewhile
from typing import Annotated, Any, ClassVar

from eventjax.components import Range
from eventjax.document import (
    Document,
    Relation,
    Sentence,
    Span,
    as_gold,
    map_sentences,
    sentences_of,
)
from eventjax.scoring.relations import gold_for_relation
from eventjax.tasks.spans import AnchoredSpans, Spans
from eventjax.tasks.task import Example
from eventjax.text.pairs import OTHER, UNLABELLED

SPAN_LAYERS = ("entities", "triggers")
MOST_APART = 80  # tokens between two candidate ends: a long sentence's pairs then grow in step


@dataclass(frozen=True, kw_only=True)
class Ends(Spans):
    """Proposes each head that it finds with each tail, where a sentence offers no spans."""

    relation: str = ""
    end_layers: list[str] = field(default_factory=list)

    name, layer, stage, scored_as = "ends", "relations", -1, "triggers"
    needs: ClassVar[tuple[str, ...]] = SPAN_LAYERS

    def gold(self, documents: list[Document]) -> list[Document]:
        return gold_for_relation(documents, self.relation)

    def survey(self, train: list[Document]) -> dict[str, Any]:
        return super().survey(train) | {"end_layers": layers_of_ends(train)}

    def selects(self, sentence: Sentence) -> bool:
        return sentence.relations is None and offered_pairs(sentence, self.end_layers) is None

    def spans(self, sentence: Sentence) -> list[Span]:
        pairs = [pair for pair in sentence.relations or () if is_related(pair) or is_proposed(pair)]
        ends = [(end, side) for p in pairs for end, side in ((p.head, "head"), (p.tail, "tail"))]
        return list(dict.fromkeys(Span(end.start, end.end, side, end.score) for end, side in ends))

    def examples(self, sentence: Sentence) -> list[Example]:
        return [Example(sentence, self.spans(sentence))]

    def annotate(self, sentence: Sentence, predictions: list[list[Span]]) -> Sentence:
        if not predictions:
            return sentence
        heads, tails = ([s for s in predictions[0] if s.label == side] for side in ("head", "tail"))
        pairs = [
            Relation(replace(head, label=""), replace(tail, label=""), score=product(head, tail))
            for head in heads
            for tail in tails
            if _are_near(head, tail)
        ]
        return replace(sentence, relations=pairs)

    def for_scoring(self, documents: list[Document]) -> list[Document]:
        def marked(sentence: Sentence) -> Sentence:
            spans = None if sentence.relations is None else self.spans(sentence)
            return Sentence(sentence.tokens, triggers=spans)

        return map_sentences(list(map(as_gold, documents)), marked)  # its mark names relations


@dataclass(frozen=True, kw_only=True)
class Effects(Ends):
    """Proposes tails, each as a pair with itself, for `Causes` to find their heads."""

    # A long span's probability is spread over its possible bounds, so the best single path often
    # has none. A sentence gets a span where this many are expected.
    sentence_threshold: Annotated[float, Range(0, 1)] = 0.25

    name = "effects"
    needs: ClassVar = ()

    def head_arguments(self) -> dict[str, Any]:
        return super().head_arguments() | {"insist_above": self.sentence_threshold}

    def selects(self, sentence: Sentence) -> bool:
        return True

    def spans(self, sentence: Sentence) -> list[Span]:
        return [span for span in super().spans(sentence) if span.label == "tail"]

    def annotate(self, sentence: Sentence, predictions: list[list[Span]]) -> Sentence:
        tails = [replace(span, label="") for span in predictions[0]]
        return replace(sentence, relations=[Relation(x, x, score=x.score) for x in tails])


@dataclass(frozen=True, kw_only=True)
class Causes(AnchoredSpans):
    """One example for each tail, whose spans are its heads, labelled with their relation."""

    relation: str = ""

    name, layer, takes_anchors = "causes", "relations", False

    @property
    def metric(self) -> str:
        return "macro_f1" if "macro" in self.select_by else "f1"

    def head_arguments(self) -> dict[str, Any]:
        return super().head_arguments() | {"insist_above": 0.0}  # every effect has a cause

    def gold(self, documents: list[Document]) -> list[Document]:
        return gold_for_relation(documents, self.relation)

    def examples(self, sentence: Sentence) -> list[Example]:
        tails: dict[tuple[int, int], Example] = {}
        for pair in sentence.relations or ():
            if is_related(pair) or is_proposed(pair):
                place = pair.tail.start, pair.tail.end
                example = tails.setdefault(place, Example(sentence, [], pair.tail))
                example.gold.append(Span(pair.head.start, pair.head.end, pair.label))
        return list(tails.values())

    def annotate(self, sentence: Sentence, predictions: list[list[Span]]) -> Sentence:
        pairs = [
            Relation(
                replace(head, label=""), example.anchor, head.label, product(head, example.anchor)
            )
            for example, heads in zip(self.examples(sentence), predictions, strict=True)
            for head in heads
        ]
        return replace(sentence, relations=pairs)


def is_related(pair: Relation) -> bool:
    return pair.label not in (OTHER, UNLABELLED)


def is_proposed(pair: Relation) -> bool:
    return pair.label == UNLABELLED and pair.score is not None


def product(*items: Span | Relation) -> float:
    """The probability of them all. What was given has no score, and is certain."""
    return round(math.prod(item.score for item in items if item.score is not None), 4)


def layers_of_ends(train: list[Document]) -> list[str]:
    """The layers of spans on which a corpus's relations lie; none, if most lie on neither."""
    on: Counter[str] = Counter()
    for sentence in sentences_of(train):
        places = {
            (span.start, span.end): layer
            for layer in SPAN_LAYERS
            for span in getattr(sentence, layer) or ()
        }
        ends = (end for pair in sentence.relations or () for end in (pair.head, pair.tail))
        on.update(places.get((end.start, end.end), "") for end in ends)
    return [layer for layer in SPAN_LAYERS if on[layer]] if on[""] < on.total() / 4 else []


def offered_pairs(sentence: Sentence, layers: Sequence[str]) -> list[Relation] | None:
    """Unlabelled pairs of a sentence's own spans; None if it has none to offer.

    A model whose corpus had no such `layers` takes any, if there are enough for a pair.
    """
    given = [getattr(sentence, layer) for layer in layers or SPAN_LAYERS]
    places = {(span.start, span.end): span for spans in given for span in spans or ()}
    if all(spans is None for spans in given) or (not layers and len(places) < 2):
        return None
    spans = [replace(places[place], attributes=None) for place in sorted(places)]
    return [
        Relation(first, second)
        for number, first in enumerate(spans, 1)
        for second in takewhile(partial(_are_near, first), islice(spans, number, None))
    ]


def _are_near(one: Span, other: Span) -> bool:
    return max(one.start, other.start) - min(one.end, other.end) <= MOST_APART
