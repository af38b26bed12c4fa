"""Labels of whole documents. A labelled sentence is a document of one sentence."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from eventjax.document import Document, Sentence
from eventjax.packing.documents import check_size
from eventjax.scoring.counts import Score
from eventjax.tasks.task import Arrays, Example, Outputs, Task
from eventjax.text.division import counted_from

_ANSWERS = ("0", "1"), ("false", "true"), ("no", "yes")


@dataclass(frozen=True, kw_only=True)
class Labels(Task):
    """One example for each document, which is read as one sequence."""

    exclusive: bool | None = None  # whether every training document had exactly one label

    layer, head = "labels", "classes"

    @property
    def positive(self) -> str | None:
        """The label that means yes, if the two labels answer a question."""
        names = {label.lower(): label for label in self.labels}
        return next((names[yes] for no, yes in _ANSWERS if names.keys() == {no, yes}), None)

    def selected(self, gold: list[Document], predicted: list[Document], scores: Score) -> float:
        """Of a yes-or-no question, it is the yes that is sought, as O is not among spans."""
        if self.positive and self.metric == "f1":
            return scores["per_label"].get(self.positive, {"f1": 0.0})["f1"]
        return super().selected(gold, predicted, scores)

    def survey(self, train: list[Document]) -> dict[str, Any]:
        given = [set(document.labels or ()) for document in train]
        counts = Counter(label for labels in given for label in labels)
        exclusive = len(counts) > 1 and all(len(labels) == 1 for labels in given)
        return {"labels": dict(sorted(counts.items())), "exclusive": exclusive}

    def head_arguments(self) -> dict[str, Any]:
        sought = [not self.exclusive or label == self.positive for label in self.labels]
        return super().head_arguments() | {"exclusive": self.exclusive, "sought": tuple(sought)}

    def units(self, document: Document) -> list[Any]:
        return [document]

    def with_units(self, document: Document, units: list[Any]) -> Document:
        return units[0]

    def examples(self, document: Any) -> list[Example]:
        whole = Sentence([], entities=[])
        for sentence in document.sentences:
            if sentence.entities is None or whole.entities is None:
                whole.entities = None
            else:
                whole.entities += [counted_from(-len(whole.tokens), s) for s in sentence.entities]
            whole.tokens += sentence.tokens
        check_size(document.id, len(whole.tokens))
        return [Example(whole, document.labels or [])] if whole.tokens else []

    def targets(self, examples: list[Example]) -> Arrays:
        flags = [[label in example.gold for label in self.labels] for example in examples]
        return Arrays({}, {"flags": np.array(flags, float), "weights": np.ones(len(examples))})

    def decode(self, examples: list[Example], outputs: Outputs) -> list[dict[str, float]]:
        rows = outputs["flags"].astype(float).round(4).tolist()
        return [dict(zip(self.labels, row, strict=True)) for row in rows]

    def annotate(self, document: Any, predictions: list[dict[str, float]]) -> Any:
        if not predictions:  # it has no words
            return replace(document, labels=[], label_scores=None)
        (scores,) = predictions
        chosen = [label for label, score in scores.items() if score > 0.5]
        labels = [max(scores, key=scores.__getitem__)] if self.exclusive else chosen
        return replace(document, labels=labels, label_scores=scores)
