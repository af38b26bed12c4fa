"""Scores count all the gold, only the gold, and say what flatters them."""

import json
from dataclasses import replace

import numpy as np
import pytest

import eventjax
from eventjax.document import Document, Relation, Sentence, Span, mark_predicted
from eventjax.main import main
from eventjax.scoring.tagged import SEQEVAL_METRICS, seqeval_f1
from eventjax.scoring.tallies import Tally


def pair(text, label):
    relation = Relation(Span(0, 1), Span(2, 3), label)
    return Document(text, [Sentence(text.split(), relations=[relation])])


@pytest.fixture
def run(capsys):
    def run(*words):
        return main([str(word) for word in words]), *capsys.readouterr()

    return run


@pytest.fixture
def causes(run, tmp_path):
    """A causal model, one of whose test sentences is in train, and what training printed."""
    cues = {"caused": "Cause-Effect", "and": "Other"}
    train = [pair(f"hail{n} {cue} dents{n}", cues[cue]) for n in range(20) for cue in cues]
    splits = {"train": train[4:], "dev": train[:4], "test": [train[4], pair("a and b", "Other")]}
    for name, documents in splits.items():
        eventjax.write(documents, tmp_path / f"{name}.jsonl")
    fields = f"--config.data={tmp_path}", "--config.doc2vec=8", "--config.end_epochs=0"
    workdir = tmp_path / "train_run"
    status, out, err = run("--config", "causal_logreg", *fields, "--workdir", workdir)
    assert status == 0, err
    return workdir, out


def test_raw_text_f1_and_overlap_stand_beside_the_score(run, causes, tmp_path):
    workdir, out = causes
    metrics = json.loads((workdir / "metrics.json").read_text())
    page, raw = (workdir / "report.html").read_text(), 100 * metrics["test_end_to_end"]["f1"]
    assert f"From tokens alone: F1 {raw:.2f}" in out
    assert f"F1 on raw text <b>{raw:.1f}" in page
    assert metrics["overlap"] == {"test in train": {"sentences": 1, "of": 2}}
    assert all("1 of the 2 test sentences are also in train" in text for text in (out, page))
    scores = json.loads(run("evaluate", "--model", workdir, tmp_path / "test.jsonl", "--json")[1])
    assert scores == {
        "relations": metrics["test"],
        "relations_end_to_end": metrics["test_end_to_end"],
    }
    assert "train_run is left out" in run("inspect", tmp_path)[2]


def test_evaluating_unlabelled_pairs_equals_predict_then_score(run, causes, tmp_path):
    gold, predicted, model = tmp_path / "a.jsonl", tmp_path / "b.jsonl", causes[0]
    eventjax.write([pair("hail5 caused dents5", label) for label in ("Cause-Effect", "")], gold)
    run("predict", "--model", model, gold, "--output", predicted)
    scored = json.loads(run("score", gold, predicted, "--json")[1])["relations"]
    assert scored == json.loads(run("evaluate", "--model", model, gold, "--json")[1])["relations"]
    assert (scored["tp"], scored["fp"]) == (1, 0)

    status, _, err = run("evaluate", "--model", model, predicted)
    assert (status, "--as-gold" in err) == (1, True)
    out = run("evaluate", "--model", model, predicted, "--as-gold", "--json")[1]
    assert json.loads(out)["relations"]["tp"] == 2


def storm(*triggers):
    return [Document("d", [Sentence(["Hail", "fell"], triggers=list(triggers), entities=[])])]


def test_only_predicted_layers_are_scored_and_never_as_gold(run, tmp_path):
    gold = storm(Span(0, 1, "E"))
    predicted = mark_predicted(gold, "triggers")
    assert list(eventjax.score(gold, predicted)) == ["triggers"]
    assert list(eventjax.score(predicted, gold)) == ["entities"]
    mixed = predicted + mark_predicted(gold, "entities")
    assert eventjax.score(gold * 2, mixed)["triggers"]["recall"] == 0.5

    file, silver = tmp_path / "a.jsonl", tmp_path / "b.jsonl"
    eventjax.write(predicted, file)
    assert [run("score", file, file, *more)[0] for more in ([], ["--as-gold"])] == [1, 0]
    run("convert", file, "--as-gold", "--output", silver)
    assert eventjax.read(silver) == gold


def test_a_model_adds_its_layer_to_those_listed(roles):
    model, given = eventjax.load(roles), replace(storm()[0], predicted=["entities"])
    assert model.predict(model.predict(given))[0].predicted == ["entities", "frames"]
    assert given.predicted == ["entities"]


@pytest.mark.parametrize("metric", SEQEVAL_METRICS)
def test_overlapping_gold_counts_in_every_compared_figure(metric):
    outer = Span(0, 2, "STORM")
    sides = storm(outer, outer, Span(0, 1, "ICE"), Span(1, 2, "FALL")), storm(outer)
    expected = 2 / 3 / 3 if "macro" in metric else 2 / 5
    assert seqeval_f1(*sides, "triggers", metric) == pytest.approx(expected)
    assert Tally.of(*sides, "triggers", metric).scores(np.ones((1, 1))) == pytest.approx([expected])
