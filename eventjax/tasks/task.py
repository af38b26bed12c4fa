"""What a model asks of a task."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np

from eventjax.document import Document, Sentence
from eventjax.packing.rows import ranges
from eventjax.scoring.counts import Score
from eventjax.scoring.documents import SCORERS
from eventjax.scoring.tagged import SEQEVAL_METRICS, seqeval_f1

Metric = Literal[*SEQEVAL_METRICS, "f1", "macro_f1"]  # type: ignore[valid-type]
Outputs = Mapping[str, np.ndarray]  # a head's, for all examples end to end: per token or example


class Example(NamedTuple):
    """One sequence for a head to read."""

    sentence: Sentence  # as the encoder is to see it
    gold: Any  # for `targets` alone
    anchor: Any = None  # such as a predicate


class Arrays(NamedTuple):
    """Of all examples, end to end."""

    per_token: dict[str, np.ndarray]
    per_example: dict[str, np.ndarray]


@dataclass(frozen=True, kw_only=True)
class Task:
    labels: Mapping[str, int] = field(default_factory=dict)  # in id order, with their counts
    select_by: Metric = "seqeval_micro"

    layer: ClassVar[str]  # the layer that it gives
    head: ClassVar[str] = "tags"  # a built-in name, or module:Name
    needs: ClassVar[tuple[str, ...]] = ()  # layers that it builds on, so that their models go first
    stage: ClassVar[int] = 0  # among a layer's tasks: -1 finds its anchors, 1 adds to its items
    optional: ClassVar[bool] = False  # whether it is dropped where the data has nothing for it
    takes_anchors: ClassVar[bool] = True  # whether it keeps those that a sentence gives
    proposes: ClassVar[bool] = False  # whether it labels given anchors, and also finds its own

    @property
    def name(self) -> str:
        return self.layer

    @property
    def metric(self) -> str:
        """What picks the checkpoint. seqeval can score only spans."""
        return "macro_f1" if "macro" in self.select_by else "f1"

    def survey(self, train: list[Document]) -> dict[str, Any]:
        """Its `labels`, and any other field that follows from the training data, as JSON."""
        raise NotImplementedError

    def head_arguments(self) -> dict[str, Any]:
        """What its head is told of it."""
        return {"label_counts": tuple(self.labels.values())}

    def has_gold(self, documents: list[Document]) -> bool:
        return any(self.score([document], [document])["support"] for document in documents)

    def further_gold(self, sentence: Sentence) -> Any:
        """What it learns from besides its layer's bounds and labels, for a run to know its data."""
        return None

    def units(self, document: Document) -> list[Any]:
        """What `examples` and `annotate` are called on."""
        return document.sentences

    def with_units(self, document: Document, units: list[Any]) -> Document:
        return replace(document, sentences=units)

    def examples(self, sentence: Sentence) -> list[Example]:
        raise NotImplementedError

    def inputs(self, examples: list[Example]) -> Arrays:
        """At least `lengths`, and each token's position in its sentence."""
        lengths = np.array([len(example.sentence.tokens) for example in examples], int)
        return Arrays({"positions": ranges(lengths)}, {"lengths": lengths})

    def targets(self, examples: list[Example]) -> Arrays:
        raise NotImplementedError

    def decode(self, examples: list[Example], outputs: Outputs) -> list[Any]:
        """A prediction for each example."""
        raise NotImplementedError

    def annotate(self, sentence: Sentence, predictions: list[Any]) -> Sentence:
        """A copy with the layer replaced, given the predictions for its examples."""
        raise NotImplementedError

    def gold(self, documents: list[Document]) -> list[Document]:
        """The documents with the annotation that it learns and is scored against."""
        return documents

    def augment(self, train: list[Document]) -> list[Document]:
        """With any examples that are added for training."""
        return train

    def prepare(self, documents: list[Document]) -> list[Document]:
        """The documents to predict on, with any anchors that follow from their other layers."""
        return documents

    def selects(self, sentence: Sentence) -> bool:
        """Whether there is anything to predict in a sentence."""
        return True

    def finder(self, fields: Mapping[str, Any]) -> dict[str, Any] | None:
        """The config of a model to train first, which finds this task's anchors in raw text."""
        return None

    def for_scoring(self, documents: list[Document]) -> list[Document]:
        """With its results in the layer `scored_as`."""
        return documents

    @property
    def scored_as(self) -> str:
        return self.layer

    def score(self, gold: list[Document], predicted: list[Document]) -> Score:
        return SCORERS[self.scored_as](self.for_scoring(gold), self.for_scoring(predicted))

    def selected(self, gold: list[Document], predicted: list[Document], scores: Score) -> float:
        """The figure that picks the checkpoint, given `for_scoring`'s documents and their score."""
        if self.metric in scores:
            return scores[self.metric]
        return seqeval_f1(gold, predicted, self.scored_as, self.metric)

    def public_labels(self) -> set[str]:
        """As they appear in documents."""
        return set(self.labels) - {""}
