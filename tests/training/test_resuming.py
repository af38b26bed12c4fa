"""Real processes, really stopped."""

import json
import os
import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest

import eventjax
from eventjax.corpora.splits import SAMPLE

# Sends itself a signal after some steps, so that the stop falls in mid-epoch on any machine.
PROGRAM = """
import itertools, json, os, sys
import eventjax
from eventjax.training.step import TrainStep

config, workdir, number = json.loads(sys.argv[1]), sys.argv[2], int(sys.argv[3])
step, count = TrainStep.__call__, itertools.count()
def interrupted(*arguments):
    if "frames" in arguments[0]._network.heads and next(count) == 33:
        os.kill(os.getpid(), number)
    return step(*arguments)
TrainStep.__call__ = interrupted
eventjax.train(config, workdir)
"""


def outcome(workdir):
    history = map(json.loads, (workdir / "history.jsonl").read_text().splitlines())
    with np.load(workdir / "model" / "weights.npz") as weights:
        exact = {name: array.tobytes() for name, array in weights.items()}
    epochs = [(epoch["step"], epoch["train"], epoch["dev"]) for epoch in history]
    return exact, epochs, (workdir / "metrics.json").read_text()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_run_resumes_bit_for_bit(number, roles, tmp_path):
    config = json.loads((roles / "config.json").read_text())
    command = [sys.executable, "-c", PROGRAM, json.dumps(config), str(tmp_path), str(int(number))]
    stopped = subprocess.run(command, timeout=240, env=os.environ | {"PYTHONHASHSEED": "1"})
    assert stopped.returncode == -number
    assert (tmp_path / "checkpoints" / "34").exists() == (number == signal.SIGTERM)
    assert not (tmp_path / "metrics.json").exists()
    eventjax.train(config, tmp_path)
    assert outcome(tmp_path) == outcome(roles)


def test_a_moved_run_resumes_and_predicts_on_another_device_count(roles, tmp_path):
    def run(devices, *words):
        changes = {"JAX_NUM_CPU_DEVICES": str(devices), "PYTHONHASHSEED": str(devices)}
        command = [sys.executable, "-m", "eventjax.main", *map(str, words)]
        return subprocess.check_output(command, env=os.environ | changes, timeout=240)

    config = json.loads((roles / "config.json").read_text()) | {"epochs": 7}
    fields = [f"--config.{name}={value}" for name, value in config.items()]
    shutil.copytree(roles, tmp_path / "four")
    run(4, "--config", "db_lstm8", "--workdir", tmp_path / "four", *fields)
    moved = (tmp_path / "four").rename(tmp_path / "moved")
    evaluated = run(1, "evaluate", "--model", moved, SAMPLE / "test.txt", "--json")
    assert len(outcome(moved)[1]) == 7
    trained = json.loads(outcome(moved)[2])["test"]
    # In other rows, a score may round the other way at its fourth place.
    trained["calibration_error"] = pytest.approx(trained["calibration_error"], abs=1e-6)
    assert json.loads(evaluated)["frames"] == trained
