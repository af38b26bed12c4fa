"""Relations, as a choice among classes for each pair of spans.

A model sees a pair in the text's order, since head and tail would give the answer away. So a
class is a label and a direction: "Cause-Effect >" if the head comes first, else "Cause-Effect <".
"""

import random
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Annotated, Any

import numpy as np

from eventjax.components import Count, OptionalSize, Range, Seed
from eventjax.document import Document, Relation, Sentence, Span, map_sentences, sentences_of
from eventjax.packing.rows import ranges
from eventjax.scoring.relations import gold_for_relation
from eventjax.tasks.ends import (
    SPAN_LAYERS,
    is_proposed,
    is_related,
    layers_of_ends,
    offered_pairs,
    product,
)
from eventjax.tasks.task import Arrays, Example, Outputs, Task
from eventjax.text.candidates import candidate_pairs
from eventjax.text.pairs import OTHER, UNLABELLED

MARGIN = 40  # tokens read beyond a pair: a long sentence's many pairs then cost linear time

# The tagger that finds a pair's ends in raw text.
FINDER = {
    "task": "ends",
    "layers": 1,
    "direction": "both",
    "prior_bias": True,
    "dropout": 0.3,
    "input_dropout": 0.4,
    "word_dropout": 0.05,
    "averaging": 0.995,
    "batch_tokens": 800,
    "learning_rate": 4e-3,
    "patience": 4,
    "tune_recall": True,
    "select_by": "f1",
}

Bounds = tuple[int, int]


@dataclass(frozen=True, kw_only=True)
class Relations(Task):
    """An example's anchor is its two spans, and its gold is its class and weight.

    A pair with no label weighs nothing: it is unknown, not Other.
    """

    relation: str = ""
    max_gap: Annotated[int, Range(1, 101)] = 8
    negatives: Annotated[float, Range(0, 100)] = 0.0
    end_epochs: Count = 15
    seed: Seed = 0
    end_layers: list[str] | None = None  # None in a model that takes pairs of words alone

    layer, head, needs, proposes = "relations", "marked_pair", SPAN_LAYERS, True

    def finder(self, fields: Mapping[str, Any]) -> dict[str, Any] | None:
        if not self.end_epochs or self.end_layers is None:
            return None
        sizes = {"hidden": min(100, fields.get("hidden", 100)), "epochs": self.end_epochs}
        return FINDER | sizes | {"relation": self.relation}

    def pairs(self, sentence: Sentence) -> list[Relation]:
        """The given pairs, and then any candidates, which in gold are Other.

        Candidates are pairs of the sentence's entities or triggers, or else of its words. Where a
        corpus's relations lay on such spans, it listed only the related pairs, and the rest join.
        """
        given, layers = sentence.relations, self.end_layers
        if given is not None and not layers:
            return given
        found = None if layers is None else offered_pairs(sentence, layers)
        if found is None:
            found = list(candidate_pairs(sentence.tokens, self.max_gap) if given is None else ())
        known = set(map(_bounds, given or ()))
        return [
            *(given or ()),
            *(replace(p, label=OTHER) for p in found if _bounds(p) not in known),
        ]

    def gold(self, documents: list[Document]) -> list[Document]:
        return gold_for_relation(documents, self.relation)

    def survey(self, train: list[Document]) -> dict[str, Any]:
        counts = Counter(_class_of(r) for s in sentences_of(train) for r in s.relations or ())
        labels = {name: counts[name] for name in (OTHER, *sorted(counts.keys() - {OTHER}))}
        return {"labels": labels, "end_layers": layers_of_ends(train)}

    def public_labels(self) -> set[str]:
        return {name if name == OTHER else name[:-2] for name in self.labels}

    def examples(self, sentence: Sentence) -> list[Example]:
        return [
            Example(sentence, (_class_of(pair), pair.weight if pair.label else 0), _in_order(pair))
            for pair in self.pairs(sentence)
        ]

    def parts(self, example: Example) -> list[Bounds]:
        """The ranges of the sentence that are read, one after another."""
        first, second = example.anchor
        end = min(max(first.end, second.end) + MARGIN, len(example.sentence.tokens))
        return [(max(first.start - MARGIN, 0), end)]

    def inputs(self, examples: list[Example]) -> Arrays:
        parts = np.array([self.parts(example) for example in examples], int)  # [pairs, parts, 2]
        sizes = parts[..., 1] - parts[..., 0]
        lengths, numbers = sizes.sum(axis=1), np.arange(sizes.size) % sizes.shape[1]
        positions = parts[..., 0].repeat(sizes.ravel()) + ranges(sizes.ravel())
        per_token = {"positions": positions, "parts": numbers.repeat(sizes.ravel())}
        for side, name in enumerate(["from_first", "from_second"]):
            spans = [example.anchor[side] for example in examples]
            first, last = np.array([(s.start, s.end - 1) for s in spans]).repeat(lengths, axis=0).T
            per_token[name] = positions - positions.clip(first, last)  # 0 inside the span
        return Arrays(per_token, {"lengths": lengths})

    def targets(self, examples: list[Example]) -> Arrays:
        ids = {name: i for i, name in enumerate(self.labels)}
        classes = np.array([ids.get(example.gold[0], 0) for example in examples])
        weights = np.array([example.gold[1] for example in examples], np.float32)
        return Arrays({}, {"classes": classes, "weights": weights})

    def decode(self, examples: list[Example], outputs: Outputs) -> list[Relation]:
        names, relations = list(self.labels), []
        choices = zip(
            examples, outputs["classes"].tolist(), outputs["scores"].tolist(), strict=True
        )
        for example, chosen, score in choices:
            name, (head, tail) = names[chosen], example.anchor
            if name.endswith(" <"):
                head, tail = tail, head
            relations.append(
                Relation(head, tail, name if name == OTHER else name[:-2], round(score, 4))
            )
        return relations

    def annotate(self, sentence: Sentence, predictions: list[Relation]) -> Sentence:
        """A given pair stays whatever its label, and any other only if it is related."""
        kept = []
        for pair, found in zip_longest(sentence.relations or (), predictions):
            if pair and not is_proposed(pair):
                kept.append(found)
            elif is_related(found):
                kept.append(replace(found, score=product(found, found.head, found.tail)))
        return replace(sentence, relations=kept)

    def augment(self, train: list[Document]) -> list[Document]:
        """Adds as Other, on average, `negatives` pairs of words to each sentence with a relation.

        Without them a model meets only pairs that a person chose, and links any two spans that
        stand near a cue such as "caused".
        """
        generator = random.Random(self.seed)

        def extended(sentence: Sentence) -> Sentence:
            related = list(filter(is_related, sentence.relations or ()))
            if not related:
                return sentence
            unmarked = [
                replace(pair, label=OTHER, weight=related[0].weight)
                for pair in candidate_pairs(sentence.tokens, self.max_gap)
                if not any(_lies_within(pair, *_in_order(marked)) for marked in related)
            ]
            count = min(len(unmarked), int(self.negatives + generator.random()))
            drawn = generator.sample(unmarked, count)
            return replace(sentence, relations=[*(sentence.relations or ()), *drawn])

        return map_sentences(train, extended) if self.negatives else train


@dataclass(frozen=True, kw_only=True)
class ThreePartRelations(Relations):
    """Reads left of, between and right of the pair: as tokens, or as three phrases for Doc2Vec."""

    doc2vec: OptionalSize = 0

    head = "three_part"

    def parts(self, example: Example) -> list[Bounds]:
        """Each includes its bounding spans."""
        ((start, end),), (first, second) = super().parts(example), example.anchor
        return [(start, first.end), (first.start, max(first.end, second.end)), (second.start, end)]

    def examples(self, sentence: Sentence) -> list[Example]:
        def as_phrases(example: Example) -> Example:
            phrases = ["\n".join(sentence.tokens[start:end]) for start, end in self.parts(example)]
            return example._replace(sentence=Sentence(phrases))

        examples = super().examples(sentence)
        return list(map(as_phrases, examples)) if self.doc2vec else examples

    def inputs(self, examples: list[Example]) -> Arrays:
        if not self.doc2vec:
            return super().inputs(examples)
        per_token, per_example = Task.inputs(self, examples)
        return Arrays(per_token | {"parts": per_token["positions"]}, per_example)


def _in_order(pair: Relation) -> tuple[Span, Span]:
    return (pair.head, pair.tail) if _is_forward(pair) else (pair.tail, pair.head)


def _bounds(pair: Relation) -> tuple[Bounds, ...]:
    return tuple((end.start, end.end) for end in _in_order(pair))


def _is_forward(pair: Relation) -> bool:
    return (pair.head.start, pair.head.end) <= (pair.tail.start, pair.tail.end)


def _class_of(pair: Relation) -> str:
    if pair.label in (UNLABELLED, OTHER):
        return OTHER
    return f"{pair.label} {'>' if _is_forward(pair) else '<'}"


def _lies_within(words: Relation, first: Span, second: Span) -> bool:
    return (
        first.start <= words.head.start < first.end
        and second.start <= words.tail.start < second.end
    )
