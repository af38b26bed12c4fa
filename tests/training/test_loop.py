"""The loop and its checkpoints, on a network of two weights."""

import itertools
import json
import os
from contextlib import closing
from types import SimpleNamespace

import jax
import numpy as np
import pytest
from orbax.checkpoint import CheckpointManager

from eventjax.components import Config
from eventjax.devices import Devices
from eventjax.errors import UserError
from eventjax.heads.head import Losses
from eventjax.training import loop
from eventjax.training.checkpoints import Checkpoints, Progress
from eventjax.training.loop import Stopping, Trainer
from eventjax.training.optimiser import Optimisation
from eventjax.training.step import TrainStep


class Mean:
    def run(self, method, weights, batch, rngs):
        errors = (batch["x"][..., None] - weights["w"]) ** 2
        return Losses({"error": (errors.sum(-1) * batch["real"]).sum()}, batch["real"].sum())


class Numbers:
    def __init__(self, steps, poisoned_epoch=None):
        self.steps, self.poisoned_epoch = steps, poisoned_epoch

    def epoch(self, number, skip=0):
        x = np.array([[1, 2, 6, np.nan if number == self.poisoned_epoch else 100]], "f")
        for _ in range(skip, self.steps):
            yield {"x": x, "real": np.array([[1, 1, 1, 0]])}, 3


def first_step(steps, **fields):
    how = Config({"learning_rate": 0.1, **fields}).build(Optimisation)
    step = TrainStep(Mean(), Devices(), how, steps)
    return step, step.start({"w": np.zeros(2, "f")}, seed=0)


def train(workdir, scores, loader=None, losses=(), **changes):
    """Given these dev scores, returns the best weight, the progress, and each epoch's weight."""
    limits = Stopping(**{"epochs": len(scores)} | changes)
    loader, weights, remaining = loader or Numbers(3), [], iter(scores)
    step, state = first_step(loader.steps)

    def evaluate(params):
        weights.append(float(params["w"][0]))
        figures = {"loss": (*losses, *[1.0] * len(weights))[len(weights) - 1], "f1": 0.0}
        return {"train": figures, "dev": figures | {"selected": next(remaining)}}

    trainer = Trainer(limits, step, loader, evaluate, keep=lambda _: None)
    best, progress = trainer.run(state, workdir)
    return float(best["w"][0]), progress, weights


def saved_steps(workdir):
    return sorted(int(path.name) for path in (workdir / "checkpoints").iterdir())


def figures(progress):
    return progress.best_step, [(e["step"], e["train"], e["dev"]) for e in progress.history]


def cut_short(folder, pattern, size):
    for path in folder.glob(pattern):
        if path.is_file():
            os.truncate(path, size)


def test_the_best_predicts_and_the_latest_resumes(tmp_path):
    best, progress, weights = train(tmp_path / "a", [0.5, 0.9, 0.6, 0.4])
    assert (best, progress.best_epoch, saved_steps(tmp_path / "a")) == (weights[1], 2, [6, 12])
    best, progress, more = train(tmp_path / "a", [0.9, float("nan")], epochs=6)
    assert (best, saved_steps(tmp_path / "a")) == (weights[1], [6, 18])
    assert weights + more == train(tmp_path / "b", [0.5] * 6)[2]
    lines = (tmp_path / "a" / "history.jsonl").read_text().splitlines()
    assert [json.loads(line)["epoch"] for line in lines] == [1, 2, 3, 4, 5, 6]
    assert list((tmp_path / "a" / "tensorboard").glob("events.*"))


def test_the_weights_that_predict_are_a_moving_average_of_those_that_learn():
    (step, state), expected = first_step(30, averaging=0.6), 0.0
    for number, (batch, _) in enumerate(Numbers(30).epoch(0)):
        state, _ = jax.block_until_ready(step(state, batch))
        expected += max(0.4, 9 / (10 + number)) * (float(state.params["w"][0]) - expected)
    assert float(state.weights["w"][0]) == pytest.approx(expected, rel=1e-5)
    assert expected < float(state.params["w"][0]) - 0.05


def test_patience_counts_from_the_best_and_survives_a_restart(tmp_path):
    train(tmp_path, [0, 0, 0, 0.5, 0.4], patience=2)
    assert train(tmp_path, [0.4, 0.9], patience=2, epochs=50)[1].epochs == 6


def test_a_lucky_first_score_does_not_stop_a_model_whose_loss_still_falls(tmp_path):
    scores, losses = [0.01, 0, 0, 0, 0.5, 0.4, 0.4, 0.9], [9, 8, 7, 6, 5, 6, 7, 8]
    progress = train(tmp_path, scores, losses=losses, patience=2)[1]
    assert (progress.best_epoch, progress.epochs) == (5, 7)


def test_a_spent_budget_still_leaves_a_scored_model(tmp_path):
    _, progress, _ = train(tmp_path, [0.5, 0.6], Numbers(1000), max_minutes=1e-9)
    assert (progress.epochs, progress.step, progress.best_score) == (1, 1, 0.5)
    assert progress.best_step in saved_steps(tmp_path)


@pytest.mark.parametrize("epochs_before", [0, 1])
def test_a_run_given_more_minutes_equals_an_unbroken_one(epochs_before, tmp_path, monkeypatch):
    stopped, scores = tmp_path / "stopped", [0.5, 0.6, 0.4]
    if epochs_before:
        train(stopped, scores[:1])
    steps, step, ticks = [], TrainStep.__call__, itertools.count()
    with monkeypatch.context() as patch:  # a step takes an hour
        patch.setattr(TrainStep, "__call__", lambda *given: steps.append(1) or step(*given))
        clock = SimpleNamespace(monotonic=lambda: 3600 * len(steps) + next(ticks))
        patch.setattr(loop, "time", clock)
        for _ in range(2):  # the same command again takes no further step
            best, progress, weights = train(stopped, [0.99], epochs=3, max_minutes=100)
            assert (best, progress.step) == (weights[0], 3 * epochs_before + 2)
    best, progress, _ = train(stopped, scores[epochs_before:], epochs=3)
    unbroken_best, unbroken, _ = train(tmp_path / "unbroken", scores)
    assert (best, figures(progress)) == (unbroken_best, figures(unbroken))


@pytest.mark.parametrize("steps", [1, 7, 8])
def test_an_epoch_that_has_become_shorter_than_its_done_part_ends(steps, tmp_path):
    _, state = first_step(10)
    with closing(Checkpoints(tmp_path / "checkpoints")) as checkpoints:
        checkpoints.save(state, Progress(step=8, batches=8, loss=80.0))
    best, progress, weights = train(tmp_path, [0.9, 0.5], Numbers(steps))
    assert (best, progress.epochs, progress.step) == (weights[0], 2, 9 + steps)
    assert train(tmp_path, [0, 0], Numbers(steps))[0] == best


@pytest.mark.parametrize(
    ("files", "size"), [("**/*", 0), ("_CHECK*", 9), ("state/**/*", 0), ("progress/*", 9)]
)
def test_a_damaged_checkpoint_gives_way_to_the_intact_one(files, size, tmp_path):
    best, unbroken, _ = train(tmp_path, [0.9, 0.5])
    cut_short(tmp_path / "checkpoints" / "6", files, size)
    again, progress, _ = train(tmp_path, [0.5], epochs=2)
    assert (again, figures(progress), saved_steps(tmp_path)) == (best, figures(unbroken), [3, 6])


def test_with_no_intact_checkpoint_there_is_a_message_and_nothing_is_removed(tmp_path):
    train(tmp_path, [0.9, 0.5])
    cut_short(tmp_path / "checkpoints", "**/*", 0)
    with pytest.raises(UserError, match=r"is damaged.*init_from"):
        train(tmp_path, [0.5], epochs=3)
    assert saved_steps(tmp_path) == [3, 6]


def test_a_nan_loss_stops_the_run_and_replaces_no_checkpoint(tmp_path):
    with pytest.raises(UserError, match="diverged at step 7"):
        train(tmp_path, [0.9, 0.5, 0.95], Numbers(3, poisoned_epoch=2))
    assert saved_steps(tmp_path) == [3, 6]


def test_a_failed_save_is_an_error_and_loses_nothing(tmp_path, monkeypatch):
    best = train(tmp_path, [0.9, 0.5])[0]

    def full_disk(*args, **kwargs):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(UserError, match="No space left"):
        patch.setattr(CheckpointManager, "save", full_disk)
        train(tmp_path, [0.95], epochs=3)
    assert train(tmp_path, [0.1], epochs=3)[0] == best


def test_a_thousand_tiny_steps_on_two_devices_reach_the_mean_of_the_real_values(tmp_path):
    assert jax.device_count() > 1 or jax.default_backend() != "cpu"
    best, progress, _ = train(tmp_path, [0.5], Numbers(1000))
    assert (progress.step, best) == (1000, pytest.approx(3, abs=1e-3))
