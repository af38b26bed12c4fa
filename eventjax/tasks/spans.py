"""Spans to BIO tags, and tags back to spans with their probabilities."""

import logging
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from eventjax.document import Document, Sentence, Span, sentences_of
from eventjax.errors import UserError
from eventjax.packing.rows import firsts, ranges
from eventjax.tasks.task import Arrays, Example, Outputs, Task
from eventjax.text.tags import flatten

log = logging.getLogger(__name__)

MAX_LABELS = 1_000  # the CRF's work grows with their square


@dataclass(frozen=True, kw_only=True)
class Spans(Task):
    """An example's gold is a list of spans. Tags are numbered as in `layers.crf`; "" is O."""

    @property
    def metric(self) -> str:
        return self.select_by

    def examples(self, sentence: Sentence) -> list[Example]:
        return [Example(sentence, getattr(sentence, self.layer) or [])]

    def annotate(self, sentence: Sentence, predictions: list[list[Span]]) -> Sentence:
        layer: dict[str, Any] = {self.layer: predictions[0]}
        return replace(sentence, **layer)

    def survey(self, train: list[Document]) -> dict[str, Any]:
        """Counts the tokens under each label."""
        examples = [example for s in sentences_of(train) for example in self.examples(s)]
        kept = [span for example in examples for span in flatten(example.gold)]
        counts: Counter[str] = Counter()
        for span in kept:
            counts[span.label] += span.end - span.start
        if len(counts) > MAX_LABELS:
            raise UserError(
                f"The training data has {len(counts):,} labels, such as {min(counts)!r}; the limit "
                f"is {MAX_LABELS:,}. Check that label_column names the column of labels."
            )
        if (spans := sum(len(example.gold) for example in examples)) > len(kept):
            log.info(
                f"{spans - len(kept):,} of {spans:,} training spans overlap another, which tags "
                "cannot show. They are not learned from; in dev and test they are still scored."
            )
        outside = sum(len(example.sentence.tokens) for example in examples) - counts.total()
        return {"labels": {"": outside, **dict(sorted(counts.items()))}}

    def targets(self, examples: list[Example]) -> Arrays:
        """A label that training did not meet reads as O."""
        ids, lengths = {label: i for i, label in enumerate(self.labels)}, _lengths(examples)
        found = [
            (first + span.start, span.end - span.start, ids[span.label])
            for first, example in zip(firsts(lengths).tolist(), examples, strict=True)
            for span in flatten(example.gold)
            if span.label in ids
        ]
        starts, sizes, labels = np.array(found, int).reshape(-1, 3).T
        within, tags = ranges(sizes), np.zeros(lengths.sum(), np.int32)
        tags[starts.repeat(sizes) + within] = labels.repeat(sizes) + (within > 0) * len(ids)
        return Arrays({"tags": tags}, {})

    def decode(self, examples: list[Example], outputs: Outputs) -> list[list[Span]]:
        tags, names, lengths = outputs["tags"], list(self.labels), _lengths(examples)
        cuts = np.flatnonzero(tags < len(names))  # every O and every beginning
        scores = np.multiply.reduceat(outputs["factors"].astype(float), cuts).round(4)
        owners, starts = np.arange(len(examples)).repeat(lengths)[cuts], ranges(lengths)[cuts]
        columns = owners, starts, starts + np.diff(cuts, append=len(tags)), tags[cuts], scores
        found = zip(*(column[tags[cuts] > 0].tolist() for column in columns), strict=True)
        spans: list[list[Span]] = [[] for _ in examples]
        for owner, start, end, label, score in found:
            spans[owner].append(Span(start, end, names[label], score))
        return spans


def _lengths(examples: list[Example]) -> np.ndarray:
    return np.array([len(example.sentence.tokens) for example in examples], int)
