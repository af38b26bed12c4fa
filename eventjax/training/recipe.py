"""A way to get from data to a model. Training a network is one; `recipes` has the others."""

import inspect
import logging
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from eventjax import workdir as workdirs
from eventjax.components import Config
from eventjax.corpora.splits import Splits
from eventjax.document import SENTENCE_LAYERS, Document, count_sentences, sentences_of
from eventjax.errors import UserError
from eventjax.features.word_vectors import VectorSettings
from eventjax.fingerprints import code_fingerprint, fingerprint
from eventjax.model.predictor import Predictor
from eventjax.tasks.task import Task

log = logging.getLogger(__name__)


class Outcome(NamedTuple):
    """A model, and what its training has to tell the report."""

    model: Predictor
    history: list[dict[str, Any]] = []  # noqa: RUF012
    best_epoch: int = 0
    details: Mapping[str, Any] = {}  # for the sections of one kind of model


class Gold(NamedTuple):
    """What one task learns from, and is judged on."""

    train: list[Document]
    dev: list[Document]


class Recipe(ABC):
    """Its constructor builds every component from the config, so that a mistake shows at once."""

    config: Config
    tasks: dict[str, Task]
    features = VectorSettings()

    @abstractmethod
    def fit(self, splits: Splits, workdir: Path) -> Outcome:
        """Trains, or resumes the run in `workdir`, and saves the model there."""

    def gold(self, splits: Splits) -> dict[str, Gold]:
        data = self.config.values.get("data", "sample")
        return {
            name: Gold(*(_annotated(getattr(splits, s), task, s, data) for s in Gold._fields))
            for name, task in self.tasks.items()
            if not task.optional or task.has_gold(splits.train)
        }

    def fingerprints(self, gold: dict[str, Gold]) -> dict[str, str]:
        """Of all that the run reads."""
        features = ["entities"] if self.config.resolved.get("entities") else []
        annotation = (
            getattr(holder, layer, None)
            for name, (train, dev) in gold.items()
            for document in train + dev
            for holder in (document, *document.sentences)
            for layer in ("tokens", self.tasks[name].layer, *features)
        )
        further = [
            found
            for name, (train, dev) in gold.items()
            for sentence in sentences_of(train + dev)
            if (found := self.tasks[name].further_gold(sentence)) is not None
        ]
        modules = map(inspect.getmodule, self.config.outside.values())
        code = code_fingerprint(getattr(module, "__file__", None) for module in modules)
        return {
            "data": fingerprint(chain(annotation, further)),
            "code": code,
            **self.features.fingerprints(),
        }

    def claim(self, workdir: Path, gold: dict[str, Gold]) -> bool:
        """Records the run, unless the workdir holds another. Returns whether this one resumes."""
        return workdirs.claim(workdir, self.config, self.fingerprints(gold))


def _annotated(documents: list[Document], task: Task, split: str, data: str) -> list[Document]:
    """Without what lacks the task's layer: that is unknown, not empty."""
    documents, layer = task.gold(documents), task.layer
    if layer in SENTENCE_LAYERS:
        kept = [
            replace(document, sentences=sentences)
            for document in documents
            if (sentences := [s for s in document.sentences if getattr(s, layer) is not None])
        ]
    else:
        kept = [document for document in documents if getattr(document, layer) is not None]
    if not (task.optional or task.has_gold(kept)):
        relation = getattr(task, "relation", "")
        wanted = f"{relation} {layer}".lstrip()
        raise UserError(
            f"The {split} split of {data} has no {wanted}, which this config learns. "
            f"`eventjax inspect {data}` shows what it holds"
            + (", and --config.relation=LABEL chooses another label." if relation else ".")
        )
    if missing := count_sentences(documents) - count_sentences(kept):
        log.info(f"{missing:,} {split} sentences have no {layer} layer, and teach nothing of it.")
    return kept
