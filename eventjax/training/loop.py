"""The training loop: epochs, dev scores, checkpoints and every reason to stop."""

import logging
import math
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import jax
import numpy as np
from rich import progress as bars
from rich.console import Console

from eventjax import hosts
from eventjax import workdir as workdirs
from eventjax.components import Amount, Count, Range
from eventjax.devices import prefetch
from eventjax.errors import UserError
from eventjax.training.checkpoints import Checkpoints, Progress
from eventjax.training.history import History
from eventjax.training.loader import DataLoader
from eventjax.training.signals import deferred_signals
from eventjax.training.step import TrainState, TrainStep

log = logging.getLogger(__name__)


SYNC_INTERVAL = 10  # steps, among several hosts, whose devices fall idle while they agree


@dataclass(frozen=True, kw_only=True)
class Stopping:
    epochs: Annotated[int, Range(1)] = 30
    patience: Count = 0
    max_minutes: Amount = 0.0
    save_minutes: Amount = 5.0

    def after(self, seconds: float) -> "Stopping":
        """With that much of the time spent."""
        left = self.max_minutes and max(self.max_minutes - seconds / 60, 1e-9)
        return replace(self, max_minutes=left)


class Pause(NamedTuple):
    """The reasons to pause, of any host: all must stop or save at the same step."""

    signalled: bool
    out_of_time: bool
    save_due: bool


@dataclass
class Trainer:
    limits: Stopping
    step: TrainStep
    loader: DataLoader
    evaluate: Callable[[Any], dict[str, dict[str, float]]]  # weights to train and dev figures
    keep: Callable[[Any], None]  # given the weights of each new best

    def run(self, state: TrainState, workdir: Path) -> tuple[Any, Progress]:
        """Trains from the latest checkpoint, or else from `state`. Returns the best weights."""
        with (
            deferred_signals() as self._signals,
            closing(Checkpoints(workdir / "checkpoints")) as self._checkpoints,
        ):
            self._state, self._progress = self._checkpoints.restore(state)
            progress = self._progress
            hosts.require_same(progress.step, "checkpoint")
            if progress.step:
                log.info(f"Resuming at step {progress.step:,}, after {progress.epochs} epochs.")
            progress.fit_epoch(self.loader.steps)
            self._began, self._saved = time.monotonic() - progress.seconds, time.monotonic()
            self._saved_step, self._best = progress.step, None
            with closing(History(workdir, progress.history)) as history:
                speed = 0.0
                while not self._poll().signalled and not self._finished():
                    speed = self._train_epoch()
                    if progress.batches == self.loader.steps:
                        self._end_epoch(speed, history)
                if progress.batches and not self._pause.signalled:
                    # Out of time in mid-epoch. The part is scored but not checkpointed as an
                    # epoch, so that a run given more time goes on as if it had never stopped.
                    self._save()
                    self._end_epoch(speed, history)
            if self._pause.signalled:
                self._save()
                workdirs.publish()
                log.info(f"Stopped and saved at step {progress.step:,}. The same command resumes.")
                self._signals.append(signal.SIGTERM)  # for the hosts that were not sent one
                hosts.wait()
                hosts.leave()
            elif self._best is None:  # an earlier part of the run found it
                self._best = self._checkpoints.restore(self._state, progress.best_step)[0].weights
        return self._best, progress

    def _finished(self) -> bool:
        limits, progress = self.limits, self._progress
        if self._pause.out_of_time and progress.step:
            log.info("Stopping: the time that max_minutes allows is spent.")
            return True
        if progress.batches or not progress.epochs:
            return False
        # A model that finds nothing yet, or whose loss is at a new low, is still learning: an
        # early score may be luck that the next epochs cannot match.
        *earlier, loss = (epoch["dev"]["loss"] for epoch in progress.history)
        learning = progress.best_score <= 0 or loss < min(earlier, default=math.inf)
        stale = progress.epochs - progress.best_epoch
        if 0 < limits.patience <= stale and not learning:
            log.info(f"Stopping early: no better dev score for {stale} epochs.")
            return True
        return progress.epochs >= limits.epochs

    def _poll(self) -> Pause:
        limits, now = self.limits, time.monotonic()
        out_of_time = 0 < 60 * limits.max_minutes <= now - self._began
        save_due = 0 < 60 * limits.save_minutes <= now - self._saved
        self._pause = Pause(*hosts.anywhere(bool(self._signals), out_of_time, save_due))
        return self._pause

    def _train_epoch(self) -> float:
        """Runs what is left of the epoch, unless told to stop, and returns its tokens a second."""
        progress, began, tokens = self._progress, time.monotonic(), 0
        batches = self.loader.epoch(progress.epochs, skip=progress.batches)
        with _bar() as bar:
            task = bar.add_task(f"epoch {progress.epochs + 1}", total=self.loader.steps, speed=0)
            while True:
                for report, count in prefetch(self._steps(batches)):
                    self._count(*jax.device_get(report))
                    tokens += count
                    speed = tokens / (time.monotonic() - began)
                    bar.update(task, completed=progress.batches, speed=speed)
                signalled, out_of_time, _ = self._pause
                if progress.batches == self.loader.steps or signalled or out_of_time:
                    return speed
                self._save()
                workdirs.publish()

    def _steps(self, batches: Iterator[tuple[Any, int]]) -> Iterator[tuple[Any, int]]:
        """Starts steps until there is a reason to pause."""
        interval = SYNC_INTERVAL if hosts.count() > 1 else 1
        for number, (batch, tokens) in enumerate(batches, 1):
            self._state, report = self.step(self._state, batch)
            yield report, tokens
            if number % interval == 0 and any(self._poll()):
                return

    def _count(self, terms: dict[str, Any], gradient_norm: Any) -> None:
        progress, loss = self._progress, float(sum(terms.values()))
        if not math.isfinite(loss + gradient_norm):
            raise self._diverged()
        progress.step += 1
        progress.batches += 1
        progress.loss += loss

    def _diverged(self) -> UserError:
        return UserError(
            f"Training diverged at step {self._progress.step + 1:,}: the loss is not finite. "
            "Earlier checkpoints are kept. Train in a new workdir with a lower learning_rate."
        )

    def _end_epoch(self, speed: float, history: History) -> None:
        progress, figures = self._progress, self.evaluate(self._state.weights)
        if not math.isfinite(figures["dev"]["loss"]):
            raise self._diverged()
        figures["train"]["objective"] = progress.loss / progress.batches
        progress.epochs, progress.batches, progress.loss = progress.epochs + 1, 0, 0.0
        score = figures["dev"]["selected"]
        if best := score > progress.best_score:
            progress.best_score = score
            progress.best_step, progress.best_epoch = progress.step, progress.epochs
        seconds = time.monotonic() - self._began
        epoch = {"epoch": progress.epochs, "step": progress.step, "seconds": round(seconds, 1)}
        progress.history.append({**epoch, "tokens_per_second": round(speed), **figures})
        self._save()
        if best:
            # Copied, as the next step reuses their memory.
            self._best = jax.tree.map(np.array, self._state.weights)
            self.keep(self._best)
        history.add(progress.history[-1], best)
        workdirs.publish()

    def _save(self) -> None:
        """Saves each step at most once."""
        if self._progress.step > self._saved_step:
            self._progress.seconds = time.monotonic() - self._began
            self._checkpoints.save(self._state, self._progress)
            self._saved, self._saved_step = time.monotonic(), self._progress.step


def _bar() -> bars.Progress:
    console = Console(stderr=True)
    return bars.Progress(
        bars.TextColumn("{task.description}"),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TextColumn("{task.fields[speed]:,.0f} tokens/s"),
        bars.TimeRemainingColumn(),
        console=console,
        transient=True,
        refresh_per_second=2,
        disable=not console.is_terminal or hosts.index() > 0,
    )
