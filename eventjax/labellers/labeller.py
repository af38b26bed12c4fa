"""All that commands know of a model."""

import importlib
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from eventjax import workdir as workdirs
from eventjax.buckets import Bucket, is_remote
from eventjax.config import Settings
from eventjax.corpora.splits import Splits
from eventjax.document import Document
from eventjax.errors import UserError
from eventjax.labellers.chain import Chain, Text
from eventjax.model_folder import new_model
from eventjax.tasks.pairs import only_relation
from eventjax.workdir import MANIFEST

# Named by module, so that a model imports only the libraries that it runs on.
CLASSICAL = {
    "document_types": "document_types.DocumentTypes",
    "pair_logreg": "pair_logreg.PairLogreg",
}


@dataclass
class Outcome:
    """What fitting has to tell the report."""

    history: list[dict[str, Any]] = field(default_factory=list)
    best_epoch: int = 0
    details: dict[str, Any] = field(default_factory=dict)  # for the sections of one kind of model


class Labeller(ABC):
    settings: Settings
    labels: list[str]  # those that it can predict

    @property
    def layer(self) -> str:
        """The layer of a document that it predicts. Tasks are named after theirs."""
        return self.settings.task

    @classmethod
    @abstractmethod
    def fit(cls, settings: Settings, splits: Splits, workdir: Path) -> tuple[Self, Outcome]:
        """Trains, or resumes the run in `workdir`, and saves the result there."""

    @classmethod
    @abstractmethod
    def load(cls, folder: Path, settings: Settings, manifest: dict[str, Any]) -> Self:
        """Reads what `write` wrote."""

    def save(self, workdir: str | Path) -> None:
        """Puts the model in a folder or a bucket, in place of any that was saved there."""
        with new_model(workdir) as draft:
            self.write(draft)

    @abstractmethod
    def write(self, workdir: Path) -> None:
        """Writes all that prediction needs, in a new workdir or its own run's."""

    @abstractmethod
    def label(self, documents: list[Document]) -> list[Document]:
        """Copies of the documents with this model's layer replaced."""

    def predict(self, texts: Text | Iterable[Text], min_score: float = 0.0) -> list[Document]:
        """One labelled document for each raw text, list of tokens or document, in order."""
        return Chain([self]).predict(texts, min_score)

    @property
    def proposes(self) -> bool:
        """Whether it labels predicates or pairs, and can also find them by itself."""
        return self.layer == "relations"

    def gold(self, documents: list[Document]) -> list[Document]:
        """The annotation to score this model against: only its relation, if it learns one."""
        return only_relation(documents, self.settings.relation)

    def _write_manifest(self, folder: Path, **fields: Any) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        header = {"format_version": workdirs.FORMAT_VERSION, "settings": asdict(self.settings)}
        workdirs.write_json(folder / MANIFEST, header | fields)


def labeller_class(settings: Settings) -> type[Labeller]:
    network = "roles.RoleLabeller" if settings.task == "frames" else "network.NetworkLabeller"
    path = CLASSICAL.get(settings.model, network)
    module, name = ("bootstrap.Bootstrap" if settings.rounds else path).split(".")
    return getattr(importlib.import_module(f"eventjax.labellers.{module}"), name)


def load(workdir: str | Path) -> Labeller:
    """The trained model in a workdir."""
    root = Bucket(str(workdir)).cached(workdirs.MODEL) if is_remote(workdir) else Path(workdir)
    folder = root.expanduser() / workdirs.MODEL
    if not (folder / MANIFEST).is_file():
        raise UserError(
            f"There is no model in {workdir}. Give the workdir that training printed, "
            "such as runs/db_lstm8-sample."
        )
    manifest = workdirs.read_json(folder / MANIFEST)
    workdirs.check_version(manifest, folder.parent)
    settings = Settings.of(manifest["settings"])
    return labeller_class(settings).load(folder, settings, manifest)
