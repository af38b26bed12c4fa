"""Workdirs that release 0.2.0 wrote, as make_release.py describes. Never remake them."""

import json
import shutil
from pathlib import Path

import jax
import numpy as np
import orbax.checkpoint as ocp
import pytest
from flax.traverse_util import flatten_dict, unflatten_dict

import eventjax
from eventjax.document import Sentence, map_sentences, sentences_of
from eventjax.migrations import FORMAT_VERSION, upgrade_weights
from eventjax.packing.rows import Layout, Shapes
from eventjax.training.step import TrainStep

NETWORKS = [
    *("roles", "paper", "highway", "arguments", "vectors", "encoder", "deeb", "window"),
    *("marked_pair", "three_part", "doc2vec"),
]
RUNS = [*NETWORKS, "logreg", "types", "rounds"]


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    shutil.unpack_archive(Path(__file__).with_name("release_0.2.0.tar.xz"), folder, filter="data")
    return folder


def labels_and_scores(documents):
    labels, scores = [document.labels for document in documents], []
    for s in sentences_of(documents):
        arguments = [span for frame in s.frames or () for span in frame.arguments]
        labels += [(x.start, x.end, x.label) for x in (s.triggers or []) + arguments]
        labels += [frame.predicate for frame in s.frames or ()]
        labels += [(x.head.start, x.tail.start, x.label) for x in s.relations or ()]
        items = [*arguments, *(s.triggers or ()), *(s.frames or ()), *(s.relations or ())]
        scores += [item.score or 0 for item in items]
    return labels, scores


@pytest.mark.parametrize("name", RUNS)
def test_it_predicts_as_it_did(name, stored, sample):
    model, given = eventjax.load(stored / name), sample.test[:4]
    raw = map_sentences(given, lambda s: Sentence(s.tokens, entities=s.entities))
    for documents, path in (
        (given, stored / name / "given.jsonl"),
        (raw, stored / name / "raw.jsonl"),
    ):
        if path.exists():
            labels, scores = labels_and_scores(model.predict(documents))
            expected, near = labels_and_scores(eventjax.read(path))
            assert labels == expected
            assert scores == pytest.approx(near, abs=1.0001e-4)  # one step of their rounding


@pytest.mark.parametrize("name", NETWORKS)
def test_from_its_weights_the_loss_and_gradient_are_as_they_were(name, stored, sample):
    model = eventjax.load(stored / name)
    (task,) = model.tasks.values()
    examples = model.examples(task.gold(sample.dev[:2]), task, gold=True)
    (packing,) = examples.pack(Shapes(4000, time=100))
    batch = jax.device_put(examples.batch(Layout(packing, examples.lengths)))

    def total(weights):
        return sum(model.network.run("loss", weights, batch).sums.values())

    loss, gradient = jax.jit(jax.value_and_grad(total))(jax.device_get(model.weights))
    theirs = dict(np.load(stored / name / "gradient.npz"))
    assert loss == pytest.approx(theirs.pop("loss"), rel=1e-5)
    theirs = flatten_dict(upgrade_weights(unflatten_dict(theirs, sep="/"), task.name))
    assert flatten_dict(gradient).keys() == theirs.keys()
    for path, ours in flatten_dict(gradient).items():
        assert np.linalg.norm(ours - theirs[path]) <= 1e-4 * np.linalg.norm(theirs[path]) + 1e-5


def config_of(workdir, **changes):
    command = json.loads((workdir / "command.json").read_text())
    config = eventjax.load_config(command["config"])
    config.update(command["fields"] | changes)
    return config


@pytest.mark.parametrize("name", RUNS)
def test_it_resumes(name, stored, tmp_path, monkeypatch):
    monkeypatch.chdir(stored)
    workdir = shutil.copytree(name, tmp_path / name)
    before = json.loads((workdir / "metrics.json").read_text())["dev"]["f1"]
    config = config_of(workdir)
    if name not in NETWORKS:
        assert eventjax.train(config, workdir)["dev"]["f1"] == pytest.approx(before)
        return
    history = (workdir / "history.jsonl").read_text()
    config.epochs = 5
    eventjax.train(config, workdir)
    after = (workdir / "history.jsonl").read_text()
    assert after.startswith(history)
    first, *_, fourth, fifth = (
        json.loads(line)["train"]["objective"] for line in after.splitlines()
    )
    assert fifth < (first + fourth) / 2  # it went on from the trained weights


@pytest.mark.parametrize("name", ["roles", "deeb", "marked_pair"])
def test_the_optimiser_goes_on_from_its_moments(name, stored, tmp_path, monkeypatch):
    workdir = shutil.copytree(stored / name, tmp_path / name)
    last = max((workdir / "checkpoints").iterdir(), key=lambda path: int(path.name))
    theirs = ocp.StandardCheckpointer().restore(last / "state")

    def stop(self, state, batch):
        raise InterruptedError(jax.device_get(state))

    monkeypatch.setattr(TrainStep, "__call__", stop)
    config = config_of(workdir, epochs=5)
    with pytest.raises(InterruptedError) as stopped:
        eventjax.train(config, workdir)
    (ours,) = stopped.value.args
    adam, their_adam = ours.optimiser[1][0], theirs["optimiser"][1][0]
    assert ours.step == adam.count == int(last.name)
    for state, before in (ours, theirs), (adam, their_adam):
        for key in {"params", "average", "mu", "nu"} & before.keys():
            expected = upgrade_weights(before[key], config.task)
            jax.tree.map(np.testing.assert_array_equal, getattr(state, key), expected)
    assert all(moment.any() for moment in jax.tree.leaves(adam.nu))


def test_once_resumed_it_resumes_again_as_if_unbroken_and_loads(stored, tmp_path, sample):
    for name, parts in ("twice", [5, 6]), ("once", [6]):
        workdir = shutil.copytree(stored / "roles", tmp_path / name)
        for epochs in parts:
            metrics = eventjax.train(config_of(workdir, epochs=epochs), workdir)
    assert json.loads((tmp_path / "twice/metrics.json").read_text()) == metrics
    model = eventjax.load(tmp_path / "twice")
    assert (
        eventjax.score(sample.test, model.predict(sample.test))["frames"]["f1"]
        == (metrics["test"]["f1"])
    )
    finder = eventjax.load(stored / "roles").finder  # it had finished
    jax.tree.map(np.testing.assert_array_equal, model.finder.weights, finder.weights)
    assert model.finder.tasks == finder.tasks


@pytest.mark.parametrize("file", ["run.json", "model/model.json"])
def test_a_newer_format_gets_a_message_and_is_left_alone(file, stored, tmp_path):
    workdir = shutil.copytree(stored / "marked_pair", tmp_path / "run")
    newer = json.dumps({"format_version": FORMAT_VERSION + 1})
    (workdir / file).write_text(newer)
    with pytest.raises(eventjax.UserError, match=r"from a newer release.*Upgrade eventjax"):
        eventjax.train(config_of(workdir), workdir)
    assert (workdir / file).read_text() == newer
    if file != "run.json":
        with pytest.raises(eventjax.UserError, match="from a newer release"):
            eventjax.load(workdir)


def test_on_data_that_reads_differently_it_goes_on_by_init_from(stored, sample, tmp_path):
    workdir = shutil.copytree(stored / "roles", tmp_path / "old")
    data = {"data": {"train": sample.train[1:], "dev": sample.dev}}
    config = {**config_of(workdir), **data}
    with pytest.raises(eventjax.UserError, match=r"not what it was trained on.*init_from"):
        eventjax.train(config, workdir)
    frozen = {"init_from": workdir, "epochs": 1, "predicate_epochs": 1, "learning_rate": 0.0}
    eventjax.train(config | frozen, tmp_path / "new")
    old, new = (eventjax.load(tmp_path / name).predict(sample.test) for name in ("old", "new"))
    assert labels_and_scores(new)[0] == labels_and_scores(old)[0]


def test_its_sweep_is_finished(stored, monkeypatch):
    monkeypatch.chdir(stored)
    table = eventjax.sweep(workdir="sweep", **json.loads(Path("sweep/command.json").read_text()))
    assert table["rows"] == json.loads(Path("sweep/table.json").read_text())["rows"]
