"""The latest and the best state of a run, kept by Orbax."""

import json
import logging
import shutil
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import jax
import numpy as np

from eventjax import hosts, migrations
from eventjax.errors import UserError, first_line
from eventjax.training.step import TrainState

log = logging.getLogger(__name__)


@dataclass
class Progress:
    """All that the loop needs, besides the state, to go on exactly where it stopped."""

    step: int = 0
    epochs: int = 0  # finished
    batches: int = 0  # finished in the current epoch
    loss: float = 0.0  # summed over those batches
    seconds: float = 0.0
    best_score: float = -1.0
    best_step: int = 0
    best_epoch: int = 0
    history: list[dict[str, Any]] = field(default_factory=list)

    def fit_epoch(self, steps: int) -> None:
        """Leaves a step to take, where more devices make the epoch shorter than what is done."""
        if self.batches >= steps:
            self.loss *= (steps - 1) / self.batches
            self.batches = steps - 1


class Checkpoints:
    def __init__(self, folder: Path) -> None:
        import orbax.checkpoint as ocp  # slow to import, and checking a config needs none of it

        self._folder, self._args, policies = folder, ocp.args, ocp.checkpoint_managers
        # Only a new best is saved with its score, so neither a tie nor NaN can displace it.
        best = policies.BestN(get_metric_fn=_score, n=1)
        # Every host has all the state, so host 0 writes it without waiting for the others.
        host = hosts.index()
        alone = ocp.options.MultiprocessingOptions(host, {host}, f"host{host}")
        folder.mkdir(parents=True, exist_ok=True)
        self._drop_cut_short()
        options = ocp.CheckpointManagerOptions(
            preservation_policy=policies.AnyPreservationPolicy([policies.LatestN(1), best]),
            best_fn=_score,
            multiprocessing_options=alone,
            create=False,
            cleanup_tmp_directories=True,
            enable_async_checkpointing=False,  # a failure is known at once, and nothing is pending
        )
        self._manager = ocp.CheckpointManager(folder.resolve(), options=options)

    def close(self) -> None:
        self._manager.close()

    def save(self, state: TrainState, progress: Progress) -> None:
        if hosts.index():
            return
        items = self._args.Composite(
            state=self._args.StandardSave(jax.device_get(state._asdict())),
            progress=self._args.JsonSave(asdict(progress)),
        )
        metrics = {"score": progress.best_score if progress.best_step == progress.step else -1.0}
        try:
            self._manager.save(progress.step, args=items, metrics=metrics)
        except (OSError, ValueError) as error:
            raise UserError(
                f"Cannot save a checkpoint in {self._folder}: {first_line(error)}. Free some "
                "space and run the same command again; earlier checkpoints are unharmed."
            ) from None

    def restore(self, like: TrainState, step: int | None = None) -> tuple[TrainState, Progress]:
        """A step's checkpoint, or the latest, on the devices of `like`; `like` if there is none."""
        if step:
            return self._read(like, step)
        steps = sorted(self._manager.all_steps())
        if not steps:
            return like, Progress()
        try:
            return self._read(like, steps[-1])
        except UserError:
            if len(steps) == 1:
                raise
        earlier = self._read(like, steps[-2])
        self._drop(steps[-1], steps[-2])
        self._manager.reload()
        return earlier

    def _read(self, like: TrainState, step: int) -> tuple[TrainState, Progress]:
        items = self._args.Composite(
            state=self._args.StandardRestore(), progress=self._args.JsonRestore()
        )
        task = next((name[6:] for name in like.params if name.startswith("heads_")), "")
        target, structure = jax.tree.flatten(like._asdict())
        try:
            restored = self._manager.restore(step, args=items)
            leaves = jax.tree.leaves(migrations.upgrade_state(restored["state"], task))
            arrays = [
                np.asarray(x, y.dtype).reshape(y.shape) for x, y in zip(leaves, target, strict=True)
            ]
        except Exception as error:  # Orbax wraps a failed read in a bare Exception
            raise self._damaged(step, first_line(error)) from None
        state = jax.device_put(
            TrainState(**jax.tree.unflatten(structure, arrays)), like.step.sharding
        )
        return state, Progress(**restored["progress"])

    def _drop_cut_short(self) -> None:
        """Orbax cannot open a folder in which any checkpoint's metadata is unreadable."""
        steps = sorted(int(path.name) for path in self._folder.iterdir() if path.name.isdecimal())
        whole = [step for step in steps if _is_whole(self._folder / str(step))]
        for step in steps:
            if step not in whole:
                if not whole or step < whole[-1]:  # the best, which a later one cannot replace
                    raise self._damaged(step, "a file is empty or cut short")
                self._drop(step, whole[-1])

    def _drop(self, step: int, earlier: int) -> None:
        log.warning(f"The checkpoint of step {step:,} is damaged. Going back to step {earlier:,}.")
        shutil.rmtree(self._folder / str(step))

    def _damaged(self, step: int, cause: str) -> UserError:
        return UserError(
            f"The checkpoint {self._folder / str(step)} is damaged: {cause}. "
            "Copy it again, or train in a new workdir, with init_from to keep the weights."
        )


def _is_whole(checkpoint: Path) -> bool:
    try:
        for name in "_CHECKPOINT_METADATA", "metrics/metrics":
            json.loads((checkpoint / name).read_bytes())
    except (FileNotFoundError, ValueError):
        return False
    return True


def _score(metrics: dict[str, float]) -> float:
    return metrics["score"]
