"""Labels of whole documents. A labelled sentence is a document of one sentence."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from eventjax.document import Document, Sentence
from eventjax.packing.documents import check_size
from eventjax.tasks.task import Arrays, Example, Outputs, Task
from eventjax.text.division import counted_from


@dataclass(frozen=True, kw_only=True)
class Labels(Task):
    """One example for each document, which is read as one sequence."""

    exclusive: bool | None = None  # whether every training document had exactly one label

    layer, head = "labels", "classes"

    def survey(self, train: list[Document]) -> dict[str, Any]:
        given = [set(document.labels or ()) for document in train]
        counts = Counter(label for labels in given for label in labels)
        exclusive = len(counts) > 1 and all(len(labels) == 1 for labels in given)
        return {"labels": dict(sorted(counts.items())), "exclusive": exclusive}

    def head_arguments(self) -> dict[str, Any]:
        return super().head_arguments() | {"exclusive": self.exclusive}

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
