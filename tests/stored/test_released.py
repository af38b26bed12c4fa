"""Workdirs that release 0.1.0 wrote, on the sample, without their reports. Never remake them."""

import json
import shutil
from pathlib import Path

import pytest

import eventjax


@pytest.fixture
def stored(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("release_0.1.0.tar.xz"), tmp_path, filter="data")
    return tmp_path


@pytest.mark.parametrize("name", ["db_lstm8", "causal_lstm"])
def test_a_released_model_scores_as_it_did(name, stored, sample):
    model = eventjax.load(stored / name)
    ((layer, task),) = model.layers.items()
    scores = eventjax.score(task.gold(sample.test), model.predict(sample.test))[layer]
    recorded = json.loads((stored / name / "metrics.json").read_text())["test"]
    assert scores["per_label"] == recorded["per_label"]


def test_a_released_role_model_resumes_and_gains_a_detector(stored):
    workdir = stored / "db_lstm8"
    with pytest.raises(eventjax.UserError, match="Run its training command again"):
        eventjax.load(workdir).predict("Rain caused floods.")
    uneventful = eventjax.Document("d", [eventjax.Sentence(["Hello"], triggers=[])])
    assert eventjax.load(workdir).predict(uneventful)[0].sentences[0].frames == []
    before = (workdir / "history.jsonl").read_text()
    config = json.loads((workdir / "config.json").read_text())
    assert eventjax.train(config | {"epochs": 9}, workdir)["test"]["f1"] > 0.55
    after = (workdir / "history.jsonl").read_text()
    assert (after.startswith(before), after.count("\n")) == (True, 9)
    (document,) = eventjax.load(workdir).predict("Rebels attacked the town.")
    assert [frame.predicate for frame in document.sentences[0].frames] == [1]
