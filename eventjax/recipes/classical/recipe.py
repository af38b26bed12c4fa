"""What the recipes of scikit-learn's models have in common."""

import json
from abc import abstractmethod
from pathlib import Path
from typing import Any
from warnings import catch_warnings

from eventjax import workdir as workdirs
from eventjax.components import Config
from eventjax.corpora.splits import Splits
from eventjax.document import Document
from eventjax.errors import UserError
from eventjax.tasks.task import Task
from eventjax.training.recipe import Outcome, Recipe

RECORD = "checkpoints/0"  # as a checkpoint, it has `claim` admit this run again and no other


class ClassicalRecipe(Recipe):
    kind: Any  # of model

    def __init__(self, config: Config, task: Task) -> None:
        self.config, self.tasks = config, {task.name: task}
        if config.setting("task", "frames") != task.name:
            raise UserError(
                f"The model {config['model']} learns {task.name}, not {config['task']}."
            )

    @abstractmethod
    def solve(self, train: list[Document], splits: Splits, workdir: Path) -> Outcome: ...

    def fit(self, splits: Splits, workdir: Path) -> Outcome:
        from sklearn.exceptions import ConvergenceWarning
        from threadpoolctl import threadpool_limits

        gold, folder, record = self.gold(splits), workdir / workdirs.MODEL, workdir / RECORD
        if self.claim(workdir, gold) and (folder / workdirs.MANIFEST).exists():
            model = self.kind.read(
                folder, self.config, workdirs.read_record(folder / workdirs.MANIFEST)
            )
            return Outcome(model, details=json.loads(record.read_bytes() or "{}"))
        # On matrices this small, threads only cost time and make the sums depend on the machine. A
        # candidate that does not converge is judged by its score, like any other.
        with threadpool_limits(1), catch_warnings(action="ignore", category=ConvergenceWarning):
            outcome = self.solve(gold[self.config["task"]].train, splits, workdir)
        record.parent.mkdir(exist_ok=True)
        workdirs.write_json(record, outcome.details)
        outcome.model.write(folder)
        return outcome
