import csv
import json
import shutil
import statistics
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from jax.extend.backend import get_backend

import eventjax
from eventjax.main import main
from eventjax.runs import run as real_run
from eventjax.sweeps import runs

# A classical model fits in a moment, with nothing to compile.
QUICK = ["--config", "causal_logreg", "--config.doc2vec=4", "--config.end_epochs=0"]
NETWORK = ["--config", "bilstm5", "--config.layers=1", "--config.hidden=8", "--config.dropout=0"]
STUDY = """
from eventjax import load_config
from eventjax.sweeps.study import Row, Study

def get_config():
    return load_config("causal_logreg", ["--config.end_epochs=0"])

def get_study(config):
    rows = [
        Row("=1+1", {"class_weights": 0.0}, 12.5),
        Row("a|b <i> [red]\\x1b", {"class_weights": 1.0}),
        Row("the same"),
    ]
    return Study(rows, "Theirs", cumulative=True)
"""


@pytest.fixture
def sweep(capsys, monkeypatch, tmp_path):
    """Runs the command. Returns its table, with the status, the log and the workdirs trained."""
    monkeypatch.chdir(tmp_path)
    trained = []

    def train(config, workdir):
        trained.append(workdir)
        return real_run(config, workdir)

    def sweep(*words):
        trained.clear()
        status = main(["sweep", "--workdir", "sweep", "--json", *map(str, words)])
        out, err = capsys.readouterr()
        return json.loads(out or "{}") | {"status": status, "err": err, "trained": len(trained)}

    monkeypatch.setattr(runs, "run", train)
    return sweep


@pytest.fixture
def corpus(sample, tmp_path):
    def write(name, **splits):
        (tmp_path / name).mkdir(exist_ok=True)
        for split, documents in ({"train": sample.train[::2]} | splits).items():
            eventjax.write(documents, tmp_path / name / f"{split}.jsonl")
        return name

    return write


def test_the_table_is_that_of_the_runs_and_only_new_runs_are_trained(sweep):
    assert sweep(*QUICK)["trained"] == 1
    words = [*QUICK, "--grid", "class_weights=1,0", "--seeds", "0,1"]
    table = sweep(*words)
    assert (table["status"], table["trained"]) == (0, 3)
    first, second = table["rows"]
    for row in first, second:
        paths = [Path(run["workdir"], "metrics.json") for run in row["runs"]]
        for split in "dev", "test":
            scores = [json.loads(path.read_text())[split]["f1"] for path in paths]
            spread = {"mean": statistics.mean(scores), "std": statistics.stdev(scores)}
            assert row[split] == pytest.approx(spread)
    assert (first["paired"], first["parameters"], first["score"]) == (None, None, "micro F1")
    difference = second["test"]["mean"] - first["test"]["mean"]
    assert second["paired"]["difference"] == pytest.approx(difference) != 0

    # The table needs no model, and of the heavy libraries only JAX, which checks the fields.
    for folder in Path("sweep").glob("*/*/model"):
        shutil.rmtree(folder)
    command = [sys.executable, "-X", "importtime", "-m", "eventjax.main", "sweep", "--json"]
    again = subprocess.run([*command, "--workdir", "sweep", *words], capture_output=True, text=True)
    assert json.loads(again.stdout)["rows"] == table["rows"]
    imported = {line.rpartition("|")[2].strip() for line in again.stderr.splitlines()}
    assert imported & {"numpy", "orbax.checkpoint", "sklearn", "gensim", "matplotlib"} == {"numpy"}

    # Whatever test says, dev picks the best.
    for run in second["runs"]:
        path = Path(run["workdir"], runs.RESULT)
        replace(runs.Result.load(path), dev=1.0, test=0.0).save(path)
    assert [row["best"] for row in sweep(*words)["rows"]] == [False, True]


def test_runs_that_other_code_trained_are_kept_with_a_note(sweep, monkeypatch):
    assert "other code" not in " ".join(sweep(*QUICK)["notes"])
    for module in "runs", "summary":
        monkeypatch.setattr(f"eventjax.sweeps.{module}.package_code", lambda: "changed")
    table = sweep(*QUICK, "--seeds", "0", "1")
    assert table["trained"] == 1
    assert "1 of these runs were trained by other code" in " ".join(table["notes"])


def test_other_settings_or_data_are_never_served_old_results(sweep, corpus, sample):
    data = f"--config.data={corpus('data', test=sample.test)}"
    assert sweep(*QUICK, data)["trained"] == 1
    assert sweep(*QUICK, data, "--config.class_weights=0.5")["trained"] == 1
    shutil.copytree("data", "moved")
    assert sweep(*QUICK, "--config.data=moved")["trained"] == 0
    corpus("data", test=sample.dev)
    assert sweep(*QUICK, data)["trained"] == 1

    table = sweep(*QUICK, "--grid", f"data=data,moved,{corpus('untested')}")
    assert [row["paired"] for row in table["rows"]] == [None] * 3
    assert [row["test"] is None for row in table["rows"]] == [False, False, True]
    assert "untested has no labelled test set" in " ".join(table["notes"])


def test_networks_continue_share_vectors_and_outlive_a_divergence(sweep, sample):
    words = {token.lower() for d in sample.train for s in d.sentences for token in s.tokens}
    rows = np.random.default_rng(0).normal(size=(len(words), 8)).round(3).astype(str)
    lines = (f"{word} {' '.join(row)}\n" for word, row in zip(sorted(words), rows, strict=True))
    Path("vectors.txt").write_text("".join(lines))
    words = [*NETWORK, "--config.vectors=vectors.txt", "--config.batch_tokens=400"]

    table = sweep(*words, "--config.epochs=2", "--grid", "learning_rate=1e38,0.03,0.05")
    failed, first, second = table["rows"]
    assert (table["status"], failed["dev"], failed["best"]) == (1, None, False)
    assert "diverged" in failed["runs"][0]["error"]
    assert first["best"] != second["best"]
    difference = second["test"]["mean"] - first["test"]["mean"]
    assert second["paired"]["difference"] == pytest.approx(difference)
    assert first["parameters"] > 2 * 4 * 8 * (8 + 8)  # the gates of two directions
    assert f"Training {first['parameters']:,} weights" in table["err"]
    tables = [next(Path(r["runs"][0]["workdir"]).glob("model/*-table.npy")) for r in table["rows"]]
    assert len({path.stat().st_ino for path in tables}) == 1

    programs = len(get_backend().live_executables())
    longer = sweep(*words, "--config.epochs=3", "--config.learning_rate=0.03")
    assert "after 2 epochs" in longer["err"]
    assert len(get_backend().live_executables()) <= programs
    shorter = sweep(*words, "--config.epochs=1", "--config.learning_rate=0.03")
    assert (shorter["status"], shorter["trained"]) == (1, 0)
    assert "cannot go back to 1" in shorter["err"]


def test_a_study_is_written_as_text(sweep, capsys):
    Path("study.py").write_text(STUDY)
    words = ["--config", "study.py", "--config.doc2vec=4", "--config.end_epochs=0"]
    table = sweep(*words, "--output", "sweep/table.csv")
    assert table["trained"] == 2
    same = {"baseline": 2, "difference": 0, "low": 0, "high": 0, "p": 1}
    assert table["rows"][2]["paired"] == same
    first, *_ = csv.DictReader(Path("sweep/table.csv").read_text("utf-8-sig").splitlines())
    assert (first["name"], first["published"]) == ("'=1+1", "0.125")

    assert main(["sweep", *words, "--workdir", "sweep", "--output", "table.md"]) == 0
    assert r"a|b <i> [red]\x1b" in capsys.readouterr().out
    heading, _, first, second, *_ = Path("table.md").read_text("utf-8").splitlines()
    assert r"a\|b \<i\> \[red\]\\x1b" in second
    cells = {
        a.strip(): b.strip() for a, b in zip(heading.split("|"), first.split("|"), strict=True)
    }
    assert cells["Theirs"] == "12.5"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--grid", "hiden=1,2"], "Did you mean hidden?"),
        (["--grid", "hidden"], "has no values"),
        (["--grid", "hidden=8,wide"], "--grid hidden is 'wide'"),
        (["--grid", "class_weights=0.5,-1"], "In the row class_weights=-1"),
        (["--grid", "data=sample,nowhere"], "no folder or corpus 'nowhere'"),
        ([*NETWORK, "--grid", "vectors=,nothing"], "neither a file nor"),
        (["--grid", "dropout=0.1,0.5"], "dropout=0.1 has no effect"),
        (["--grid", "doc2vec=2,3"], "--config.doc2vec fixes doc2vec"),
        (["--seeds", "0", "one"], "seed is 'one'"),
        (["--seeds", "0", "-1"], "seed is -1"),
        (["--seeds", "0", "--config.seed=1"], "--config.seed fixes seed"),
        (
            ["--grid", *(f"{x}=1,2,3,4,5,6" for x in ("hidden", "layers", "epochs", "filters"))],
            "1,296",
        ),
        (["--output", "table.xlsx"], "must be a file in .md, .csv"),
        (["--output", "nowhere/table.md"], "no folder nowhere"),
        (["--workdir", "memory://bucket/sweep"], "must be a local folder"),
    ],
)
def test_a_mistake_is_refused_before_any_run(sweep, tmp_path, words, message):
    result = sweep(*([] if "--config" in words else QUICK), *words)
    assert (result["status"], list(tmp_path.iterdir())) == (1, [])
    assert message in result["err"]
