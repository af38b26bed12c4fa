import csv
import json
import os
from collections import Counter
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pytest

import eventjax
from eventjax import workdir as workdirs
from eventjax.config import resolve
from eventjax.corpora.splits import Splits
from eventjax.document import Document, Relation, Sentence, Span, map_sentences, sentences_of
from eventjax.errors import UserError
from eventjax.model.predictor import Predictor, Stage
from eventjax.recipes import choice
from eventjax.recipes.bootstrapping import recipe
from eventjax.reports.bootstrap import plot_rounds
from eventjax.tasks.relations import Relations
from eventjax.training.recipe import Outcome, Recipe

CAUSE = "Cause-Effect"
POOL = [
    *(f"Rain sparked floods in {year}." for year in range(5)),  # it takes a round to learn these
    *(f"Rain caused floods in {year}." for year in range(10)),
    *(f"Cats chase mice in {year}." for year in range(40)),
    "Smoke caused coughs.",
    "Smoke caused coughs again.",
    "Ice caused crashes.",
    "Wind sparked fires.",  # the test sentence
]


TASK = Relations(labels={"Other": 1, f"{CAUSE} >": 1})


def gap(pair):
    first, second = pair.anchor
    return " ".join(pair.sentence.tokens[first.end : second.start])


@dataclass
class Gaps(Predictor):
    """Relates a pair if the words between were between a related pair in training."""

    gaps: list[str]

    def stages(self):
        return [Stage(TASK, lambda documents: map_sentences(documents, self.label))]

    def label(self, sentence):
        pairs = TASK.examples(sentence)
        classes = np.array([gap(pair) in self.gaps for pair in pairs], int)
        outputs = {"classes": classes, "scores": np.full(len(pairs), 0.9)}
        return TASK.annotate(sentence, TASK.decode(pairs, outputs))

    def write(self, folder):
        workdirs.write_record(folder / "model.json", gaps=self.gaps)

    @classmethod
    def load(cls, workdir):
        return cls(workdirs.read_record(workdir / "model/model.json")["gaps"])


class Fake(Recipe):
    fitted: ClassVar = []  # each fit's workdir name and number of documents

    def __init__(self, config):
        self.config, self.tasks = config, {"relations": config.build(Relations)}

    def fit(self, splits, workdir):
        workdirs.claim(workdir, self.config, {})
        self.fitted.append((workdir.name, len(splits.train)))
        pairs = [pair for s in sentences_of(splits.train) for pair in TASK.examples(s)]
        model = Gaps([gap(pair) for pair in pairs if pair.gold[0] != "Other"])
        model.write(workdir / "model")
        return Outcome(model)


def example(text, label=CAUSE):
    return Document(
        text, [Sentence(text.split(), relations=[Relation(Span(0, 1), Span(2, 3), label)])]
    )


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def record(workdir):
    return json.loads((workdir / "rounds.json").read_text())


@pytest.fixture
def fit(tmp_path, monkeypatch):
    """Bootstraps the fake in tmp_path/run, and returns the model."""
    monkeypatch.setattr("eventjax.training.fit.NetworkRecipe", Fake)
    monkeypatch.setattr(recipe, "load", Gaps.load)
    monkeypatch.setattr(Fake, "fitted", [])
    monkeypatch.setattr("eventjax.reports.bootstrap.render", lambda *_: b"")  # it is slow
    (tmp_path / "pool.txt").write_text("\n\n".join(POOL))
    base = eventjax.load_config("causal_bootstrap").to_dict()

    def run(dev_label=CAUSE, workdir=tmp_path / "run", **changes):
        config = resolve(base | {"pool": str(tmp_path / "pool.txt"), "rounds": 2, **changes})
        dev = [example("Heat caused thirst"), example("Talk sparked anger", dev_label)]
        splits = Splits([example("rain caused floods")], dev, [example("Wind sparked fires")])
        workdir.mkdir(exist_ok=True)
        return choice.build_recipe(config).fit(splits, workdir).model

    return run


def positives(workdir):
    rows = table(workdir / "added.csv")
    return [(r["round"], r["sentence"], r["weight"]) for r in rows if r["label"] == CAUSE]


def test_the_source_adds_a_fifth_of_the_matches_in_order_and_as_many_negatives(fit, tmp_path):
    fit()
    assert positives(tmp_path / "run") == [
        *(("1", f"Rain sparked floods in {year} .", "1.0") for year in (0, 1, 2)),
        *(("2", f"Rain sparked floods in {year} .", "1.0") for year in (3, 4)),
        ("2", "Rain caused floods in 0 .", "1.0"),
    ]
    assert Fake.fitted == [("0", 1), ("1", 7), ("2", 13)]
    assert len({row["sentence"] for row in table(tmp_path / "run/added.csv")}) == 12


def test_believed_adds_only_what_the_model_believes_at_a_lower_weight(fit, tmp_path):
    fit(selection="believed")
    assert positives(tmp_path / "run") == [
        (str(1 + year // 2), f"Rain caused floods in {year} .", "0.1") for year in range(4)
    ]


def test_self_training_adds_new_pairs_which_become_seeds(fit, tmp_path, monkeypatch):
    monkeypatch.setattr("eventjax.recipes.bootstrapping.selection.PARTS", 1)
    fit(selection="self_training")
    assert positives(tmp_path / "run")[10:] == [
        ("1", "Smoke caused coughs .", "0.1"),
        ("1", "Ice caused crashes .", "0.1"),
        ("2", "Smoke caused coughs again .", "0.1"),
    ]


@pytest.mark.parametrize(
    ("dev_label", "dev_f1", "kept"), [(CAUSE, [2 / 3, 1, 1], 1), ("Other", [1, 2 / 3, 2 / 3], 0)]
)
def test_dev_and_not_test_picks_the_round(fit, tmp_path, dev_label, dev_f1, kept):
    model, run = fit(dev_label, selection="source"), record(tmp_path / "run")
    assert [row["dev"]["f1"] for row in run["rounds"]] == dev_f1
    assert [row["test"]["f1"] for row in run["rounds"]] == [0, 1, 1]
    assert run["kept"] == kept
    assert model.gaps == Gaps.load(tmp_path / "run").gaps
    assert ("sparked" in model.gaps) == bool(kept)


def test_the_tables_hold_candidates_and_new_pairs_but_no_test_sentence(fit, tmp_path):
    fit(selection="source")
    candidates = table(tmp_path / "run/candidates.csv")
    assert Counter((row["head"], row["tail"], row["seed_match"]) for row in candidates) == {
        ("Rain", "floods", "1"): 15,
        ("Smoke", "coughs", "0"): 2,
        ("Ice", "crashes", "0"): 1,
    }
    assert [list(row.values())[:7] for row in table(tmp_path / "run/new_pairs.csv")] == [
        ["1", "Smoke", "coughs", CAUSE, "0.9", "2", "Smoke caused coughs ."],
        ["2", "Ice", "crashes", CAUSE, "0.9", "1", "Ice caused crashes ."],
    ]


def test_a_killed_and_moved_run_goes_on_to_more_rounds_as_if_never_stopped(fit, tmp_path):
    fit(selection="source")
    (tmp_path / "run/checkpoints/2/round.json").unlink()
    moved, whole = (tmp_path / "run").rename(tmp_path / "moved"), tmp_path / "whole"
    fit(selection="source", rounds=3, workdir=moved)
    assert [name for name, _ in Fake.fitted] == ["0", "1", "2", "2", "3"]
    fit(selection="source", rounds=3, workdir=whole)
    for name in "added.csv", "rounds.json":
        assert (moved / name).read_bytes() == (whole / name).read_bytes()


def test_a_spent_pool_trains_nothing(fit, tmp_path):
    fit(selection="believed", rounds=7)
    added = [row["added_positives"] for row in record(tmp_path / "run")["rounds"]]
    assert added == [0, 2, 2, 2, 2, 2, 0, 0]
    assert len(Fake.fitted) == 6


def test_models_are_copied_where_there_are_no_hard_links(fit, monkeypatch):
    def refuse(source, target):
        raise OSError("not supported")

    monkeypatch.setattr(os, "link", refuse)
    assert fit(selection="believed", rounds=1).gaps == ["caused"]


def test_mistakes_are_named(fit, tmp_path):
    fit()
    with pytest.raises(UserError, match="selection='source', not 'believed'"):
        fit(selection="believed")
    with pytest.raises(UserError, match="no pool to learn from"):
        fit(pool="")
    (tmp_path / "pool.txt").write_text("Other text.")
    with pytest.raises(UserError, match="holds a run on other pool"):
        fit()
    (tmp_path / "pool.txt").write_text("Wind sparked fires.")
    with pytest.raises(UserError, match="has no sentences but those of"):
        fit()


def test_the_real_config_runs_on_the_sample_and_shares_its_vectors(tiny, tmp_path):
    vectors, run = tmp_path / "vectors.txt", tmp_path / "run"
    vectors.write_text("caused 1 0\nrain 0 1\n")
    changes = {"rounds": 1, "selection": "source", "vectors": str(vectors), "tune_vectors": True}
    metrics = eventjax.train(tiny("causal_bootstrap", epochs=8, negatives=0.0, **changes), run)
    found = record(run)
    assert metrics["dev"]["f1"] == max(row["dev"]["f1"] for row in found["rounds"]) > 0.3
    assert found["rounds"][1]["added_positives"] == 18
    assert len({path.stat().st_ino for path in run.rglob("vectors-*-table.npy")}) == 1
    assert "New pairs" in (run / "report.html").read_text()
    assert plot_rounds({"a": run, "b": run})[:4] == (run / "rounds.png").read_bytes()[:4]
    with pytest.raises(UserError, match="Give another --workdir"):
        eventjax.train(tiny("causal_bootstrap", negatives=0.0, **changes | {"rounds": 0}), run)
