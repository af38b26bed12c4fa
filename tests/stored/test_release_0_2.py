"""Workdirs that release 0.2.0 wrote, as make_release.py describes. Never remake them."""

import json
import shutil
from pathlib import Path

import pytest

import eventjax
from eventjax.document import Sentence, map_sentences, sentences_of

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


@pytest.mark.parametrize("name", RUNS)
def test_it_resumes(name, stored, tmp_path, monkeypatch):
    monkeypatch.chdir(stored)
    workdir = shutil.copytree(name, tmp_path / name)
    command = json.loads((workdir / "command.json").read_text())
    before = json.loads((workdir / "metrics.json").read_text())["dev"]["f1"]
    config = eventjax.load_config(command["config"])
    config.update(command["fields"])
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


def test_its_sweep_is_finished(stored, monkeypatch):
    monkeypatch.chdir(stored)
    table = eventjax.sweep(workdir="sweep", **json.loads(Path("sweep/command.json").read_text()))
    assert table["rows"] == json.loads(Path("sweep/table.json").read_text())["rows"]
