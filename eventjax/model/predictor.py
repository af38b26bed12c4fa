"""All that commands know of a model, and several models as one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import NamedTuple

from eventjax import workdir as workdirs
from eventjax.document import Document, Sentence, check_lengths, mark_predicted
from eventjax.errors import UserError
from eventjax.model_folder import new_model
from eventjax.scoring.threshold import at_least
from eventjax.tasks.task import Task
from eventjax.text.standoff import from_text
from eventjax.text.visible_tokens import label_visible

Text = str | list[str] | Document  # raw text, one sentence's tokens, or a document


class Stage(NamedTuple):
    """One task of a model."""

    task: Task
    run: Callable[[list[Document]], list[Document]]  # gives copies with the task's layer replaced
    reads: tuple[str, ...] = ()  # layers that are among the model's features


class Predictor(ABC):
    finder: "Predictor | None" = None  # finds the anchors that a sentence does not give

    @abstractmethod
    def stages(self) -> list[Stage]: ...

    @abstractmethod
    def write(self, folder: Path) -> None:
        """Writes all that prediction needs."""

    def save(self, workdir: str | Path) -> None:
        """Puts the model in a folder or a bucket, in place of any that was saved there."""
        with new_model(workdir) as draft:
            self.write(draft / workdirs.MODEL)

    @property
    def layers(self) -> dict[str, Task]:
        """Those that it predicts, in order, each with the task that completes it."""
        tasks = [stage.task for stage in in_order(self.stages())]
        return {t.layer: t for t in tasks} | {t.layer: t for t in tasks if t.stage == 0}

    def predict(
        self,
        texts: Text | Iterable[Text],
        min_score: float = 0.0,
        layers: Collection[str] | None = None,
    ) -> list[Document]:
        """One labelled document for each raw text, list of tokens or document, in order.

        With `layers`, it predicts only those.
        """
        if not 0 <= min_score <= 1:
            raise UserError(f"The least score is {min_score}. Give a probability, from 0 to 1.")
        items = [texts] if isinstance(texts, str | Document) else texts
        documents = [_document(item, str(number)) for number, item in enumerate(items, 1)]
        for document in documents:
            check_lengths(document, "predict")
        for task, run, _ in in_order(self.stages()):
            if layers is None or task.layer in layers:
                documents = mark_predicted(label_visible(run, task.layer, documents), task.layer)
                if min_score:
                    documents = [at_least(min_score, d, task.layer) for d in documents]
        return documents


class Chain(Predictor):
    """Several models. Each runs after those whose layers it needs, in whatever order they come."""

    def __init__(self, models: Iterable[Predictor]) -> None:
        self.models = list(models)
        names = [stage.task.layer for stage in self.stages() if stage.task.stage == 0]
        if twice := [name for name in names if names.count(name) > 1]:
            raise UserError(
                f"Two of the models predict {twice[-1]}, and one would replace the other's. "
                "Give one model for each layer."
            )

    def stages(self) -> list[Stage]:
        return [stage for model in self.models for stage in model.stages()]

    def write(self, folder: Path) -> None:
        for number, model in enumerate(self.models):
            model.write(folder / "chain" / str(number))
        workdirs.write_record(folder / workdirs.MANIFEST, chain=len(self.models))


def in_order(stages: list[Stage]) -> list[Stage]:
    """Each after those that give what it needs."""
    needs: TopologicalSorter[str] = TopologicalSorter()
    for task, _, reads in stages:
        needs.add(task.layer, *task.needs, *reads)
    try:
        order = list(needs.static_order())
    except CycleError as error:
        circle = " needs ".join(error.args[1])
        raise UserError(f"No task can go first: {circle}. Train one without that input.") from None
    return sorted(stages, key=lambda s: (order.index(s.task.layer), s.task.stage))


def _document(item: Text, id: str) -> Document:
    if isinstance(item, Document):
        return item
    if isinstance(item, str):
        return from_text(item, id)
    if isinstance(item, list | tuple) and all(isinstance(token, str) for token in item):
        return Document(id, [Sentence(list(item))])
    raise UserError(f"Item {id} is {item!r:.60}. Give text, a list of tokens or a Document.")
