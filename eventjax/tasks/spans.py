"""Spans to BIO tags, and tags back to spans with their probabilities."""

import logging
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from eventjax.document import Document, Sentence, Span, sentences_of, with_triggers
from eventjax.errors import UserError
from eventjax.packing.rows import firsts, ranges
from eventjax.tasks.nesting import place, plan_levels
from eventjax.tasks.task import Arrays, Example, Outputs, Task

log = logging.getLogger(__name__)

MAX_LABELS = 1_000  # the CRF's work grows with their square


@dataclass(frozen=True, kw_only=True)
class Spans(Task):
    """An example's gold is a list of spans. Tags are numbered as in `layers.crf`; "" is O."""

    levels: int | None = None  # of tags, if spans overlap
    homes: Mapping[str, int] = field(default_factory=dict)  # each label's first choice of level

    @property
    def metric(self) -> str:
        return self.select_by

    def examples(self, sentence: Sentence) -> list[Example]:
        return [Example(sentence, getattr(sentence, self.layer) or [])]

    def annotate(self, sentence: Sentence, predictions: list[list[Span]]) -> Sentence:
        if self.layer == "triggers":
            return with_triggers(sentence, predictions[0])
        layer: dict[str, Any] = {self.layer: predictions[0]}
        return replace(sentence, **layer)

    def survey(self, train: list[Document]) -> dict[str, Any]:
        """Counts the tokens under each label."""
        examples = [example for s in sentences_of(train) for example in self.examples(s)]
        levels, homes = plan_levels([example.gold for example in examples])
        kept = [span for x in examples for level in place(x.gold, levels, homes) for span in level]
        counts: Counter[str] = Counter()
        for span in kept:
            counts[span.label] += span.end - span.start
        if len(counts) > MAX_LABELS:
            raise UserError(
                f"The training data has {len(counts):,} labels, such as {min(counts)!r}; the limit "
                f"is {MAX_LABELS:,}. Check that label_column names the column of labels."
            )
        if levels > 1:
            log.info(f"The {self.name} overlap, and are learned as {levels} levels of tags.")
        if (spans := sum(len(example.gold) for example in examples)) > len(kept):
            log.info(
                f"{spans - len(kept):,} of {spans:,} training {self.name} overlap or repeat "
                "another: too few for a level of their own. They are not learned from; in dev and "
                "test such spans are still scored."
            )
        outside = levels * int(_lengths(examples).sum()) - counts.total()
        labels = {"": outside, **dict(sorted(counts.items()))}
        return {"labels": labels} | ({"levels": levels, "homes": homes} if levels > 1 else {})

    def head_arguments(self) -> dict[str, Any]:
        return super().head_arguments() | {"levels": self.levels or 1}

    def targets(self, examples: list[Example]) -> Arrays:
        """[tokens], or [tokens, levels]. A label that training did not meet reads as O."""
        ids, lengths = {label: i for i, label in enumerate(self.labels)}, _lengths(examples)
        found = [
            (first + span.start, span.end - span.start, ids[span.label], level)
            for first, example in zip(firsts(lengths).tolist(), examples, strict=True)
            for level, spans in enumerate(place(example.gold, self.levels or 1, self.homes))
            for span in spans
            if span.label in ids
        ]
        starts, sizes, labels, levels = np.array(found, int).reshape(-1, 4).T
        within, tags = ranges(sizes), np.zeros((lengths.sum(), self.levels or 1), np.int32)
        cells = starts.repeat(sizes) + within, levels.repeat(sizes)
        tags[cells] = labels.repeat(sizes) + (within > 0) * len(ids)
        return Arrays({"tags": tags if tags.shape[1] > 1 else tags[:, 0]}, {})

    def decode(self, examples: list[Example], outputs: Outputs) -> list[list[Span]]:
        """A span's probability is that at least one level has it: 1 - prod(1 - p[level])."""
        names, lengths, levels = list(self.labels), _lengths(examples), self.levels or 1
        owners, positions = np.arange(len(examples)).repeat(lengths), ranges(lengths)
        paths = outputs["tags"].reshape(-1, levels).T
        factors = outputs["factors"].reshape(-1, levels, levels).astype(float)
        spans: list[list[Span]] = [[] for _ in examples]
        for level, tags in enumerate(paths):
            cuts = np.flatnonzero(tags < len(names))  # every O and every beginning
            scores = 1 - (1 - np.multiply.reduceat(factors[:, level], cuts)).prod(axis=1)
            ends = positions[cuts] + np.diff(cuts, append=len(tags))
            columns = owners[cuts], positions[cuts], ends, tags[cuts], scores.round(4)
            found = zip(*(column[tags[cuts] > 0].tolist() for column in columns), strict=True)
            for owner, start, end, label, score in found:
                spans[owner].append(Span(start, end, names[label], score))
        return spans if levels == 1 else list(map(_merged, spans))


@dataclass(frozen=True, kw_only=True)
class Entities(Spans):
    layer = "entities"


@dataclass(frozen=True, kw_only=True)
class AnchoredSpans(Spans):
    """The spans that belong to an anchor, for which the head reads the sentence again."""

    head = "arguments"

    def anchor(self, example: Example) -> Span:
        return example.anchor

    def inputs(self, examples: list[Example]) -> Arrays:
        arrays, anchors = super().inputs(examples), map(self.anchor, examples)
        first, last = np.array([(span.start, span.end - 1) for span in anchors]).T
        lengths = arrays.per_example["lengths"]
        if (outside := (first < 0) | (last >= lengths)).any():
            raise UserError(
                f"The predicate {first[outside][0]} is outside its sentence of "
                f"{lengths[outside][0]} tokens. A predicate is a token's index, from 0."
            )
        positions = arrays.per_token["positions"]
        offsets = positions - positions.clip(first.repeat(lengths), last.repeat(lengths))
        arrays.per_token["offsets"], arrays.per_example["predicates"] = offsets, first
        return arrays


def _merged(spans: list[Span]) -> list[Span]:
    """What several levels found, once."""
    distinct = {(span.start, -span.end, span.label): span for span in spans}
    return [distinct[key] for key in sorted(distinct)]


def _lengths(examples: list[Example]) -> np.ndarray:
    return np.array([len(example.sentence.tokens) for example in examples], int)
