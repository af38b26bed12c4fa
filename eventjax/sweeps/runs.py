"""One run of a sweep: where it lives, whether it is finished, and what the table needs of it."""

import gc
import hashlib
import json
import re
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np

from eventjax import workdir as workdirs
from eventjax.components import Config
from eventjax.config import built_in_defaults, resolve
from eventjax.errors import UserError
from eventjax.features.arrays import load_arrays, save_arrays
from eventjax.fingerprints import code_fingerprint
from eventjax.migrations import FIRST_DEFAULTS
from eventjax.model.evaluation import predict_layer
from eventjax.model_folder import link_model
from eventjax.recipes.choice import CLASSICAL
from eventjax.recipes.loading import load
from eventjax.runs import run
from eventjax.scoring.tallies import Tally
from eventjax.sweeps.inputs import PLACES, Material
from eventjax.sweeps.plan import PlannedRow, describe

RESULT = "sweep.npz"


@dataclass(frozen=True)
class Result:
    epochs: int  # that the run was given
    parameters: int | None
    dev: float
    test: float | None
    tally: Tally | None  # of test
    code: str | None = None  # the fingerprint of the package's own code that trained it

    def save(self, path: Path) -> None:
        arrays = vars(self) | (asdict(self.tally) if self.tally else {}) | {"tally": None}
        save_arrays(path, {name: value for name, value in arrays.items() if value is not None})

    @classmethod
    def load(cls, path: Path) -> Self:
        held: dict[str, Any] = {k: x if x.ndim else x.item() for k, x in load_arrays(path).items()}
        figures = {
            name: held.pop(name, None) for name in ("epochs", "parameters", "dev", "test", "code")
        }
        return cls(**figures, tally=Tally(**held) if held else None)


@dataclass
class Run:
    config: Config
    material: Material
    workdir: Path
    result: Result | None = None
    error: str | None = None

    @property
    def epochs(self) -> int:
        return self.config.values.get("epochs", built_in_defaults()["epochs"])

    @classmethod
    def open(cls, planned: PlannedRow, material: Material, folder: Path, seed: int) -> Self:
        """With its result, if it has finished."""
        run = cls(resolve(planned.config.values | {"seed": seed}), material, folder / f"seed{seed}")
        path = run.workdir / RESULT
        if path.exists() and (result := Result.load(path)).epochs == run.epochs:
            run.result = result
        else:
            run._check_not_overtrained()
        return run

    def _check_not_overtrained(self) -> None:
        history, epochs = self.workdir / "history.jsonl", self.epochs
        if history.exists() and len(history.read_bytes().splitlines()) >= epochs:
            given = workdirs.read_json(self.workdir / "config.json")["epochs"]
            if given > epochs:
                raise UserError(
                    f"{self.workdir} was trained with epochs={given}, and cannot go back to "
                    f"{epochs}. Give --config.epochs={given} or more, or another --workdir."
                )

    def finish(self) -> None:
        """Trains or resumes. A failure is noted, so that the other runs can go on."""
        import jax

        try:
            self.result = self._train()
            self.result.save(self.workdir / RESULT)
        except UserError as error:
            self.error = str(error)
        self._share_vectors()
        jax.clear_caches()
        gc.collect()

    def _train(self) -> Result:
        """With several tasks, the scores are those of the last."""
        metrics, model = run(self.config, self.workdir), load(self.workdir)
        *others, task = model.layers.values()
        dev, test = (metrics.get(split, {}) for split in ("dev", "test"))
        if others:
            dev, test = dev[task.layer], test.get(task.layer)
        metric, parameters = task.metric, None
        if self.config["model"] not in CLASSICAL:
            weights = load_arrays(self.workdir / workdirs.MODEL / workdirs.WEIGHTS)
            parameters = sum(map(np.size, weights.values()))
        key = "seqeval_f1" if metric.startswith("seqeval") else metric
        result = Result(self.epochs, parameters, dev[key], None, None, package_code())
        if not test:
            return result
        sides = task.gold(self.material.test), predict_layer(model, task, self.material.test)
        gold, predicted = map(task.for_scoring, sides)
        return replace(
            result, test=test[key], tally=Tally.of(gold, predicted, task.scored_as, metric)
        )

    def _share_vectors(self) -> None:
        """A table's files are named by its fingerprint, so equal names hold equal bytes."""
        for file in list(self.workdir.glob(f"{workdirs.MODEL}/vectors-*.npy")):
            twins = self.workdir.parents[1].glob(f"*/seed*/{workdirs.MODEL}/{file.name}")
            if others := [twin for twin in twins if not twin.samefile(file)]:
                most_shared = max(others, key=lambda twin: twin.stat().st_nlink)
                link_model(most_shared.parents[1], self.workdir, file.name)


@cache
def package_code() -> str:
    """A fingerprint of the parts of eventjax that decide what a network learns."""
    parts = ("layers", "encoders", "heads", "tasks", "features", "model", "training")
    package = Path(__file__).parents[1]
    return code_fingerprint(path for part in parts for path in (package / part).glob("*.py"))


def identity(planned: PlannedRow, material: Material) -> str:
    """A digest of all that decides a row's results, but for what a run can continue to."""
    ignored, rounds = {*PLACES, "seed", "save_minutes"}, planned.value("rounds")
    if "epochs" not in planned.changes and not rounds:  # rounds build on their epochs
        ignored.add("epochs")
    # Without the defaults, so that a setting which a later version adds changes no digest.
    usual = planned.config.defaults | built_in_defaults() | (FIRST_DEFAULTS if rounds else {})
    decisive = {
        name: type(usual.get(name, value))(value)
        for name in (planned.config.values | planned.config.resolved).keys() - ignored
        if (value := planned.value(name)) != usual.get(name) or name == "epochs"
    }
    contents = {name: value for name, value in material.contents.items() if value}
    text = json.dumps([decisive, contents], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:10]


def row_folder(folder: Path, planned: PlannedRow, digest: str) -> Path:
    """Found by its digest alone, so that a row keeps its runs when the grid gains a field."""
    label = re.sub(r"[^\w.=]+", "_", planned.name or describe(planned.changes), flags=re.ASCII)
    new = folder / f"{label.strip('_.')[:60] or 'run'}-{digest}"
    return min(folder.glob(f"*-{digest}"), default=new)
