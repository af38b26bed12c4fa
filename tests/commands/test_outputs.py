"""No command replaces what it reads, or reads what it wrote."""

import os
import shutil
from pathlib import Path

import pytest

import eventjax
from eventjax.main import main

COLUMNS = "Hail\tO\nfell\tB-E\n"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    files = {
        "data/train.conll": COLUMNS,
        "data/dev.csv": "token,tag\nHail,O\nfell,B-E\n",
        "brat/a.txt": "Hail fell",
        "brat/a.ann": "T1\tStorm 0 4\tHail\n",
        "notes/a.txt": "Hail fell on the farm.",
        "notes/b.txt": "Rebels attacked the town.",
        "run/model/model.json": "{}",
        "run/report.html": "<p>",
        "sweep/row/seed0/metrics.json": "{}",
    }
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    os.symlink("data/train.conll", "soft.conll")
    os.symlink("data/train.conll", "soft.html")
    os.link("data/train.conll", "hard.conll")

    def run(words):
        return main(words.split()), capsys.readouterr().err

    return run


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("command", ["convert", "predict --model run"])
@pytest.mark.parametrize(
    "words",
    [
        "data/train.conll --output data/train.conll",
        "data/train.conll --output brat/../data/./train.conll",
        "data/train.conll --output soft.conll",
        "data/train.conll --output soft.html",
        "hard.conll --output data/train.conll",
        "data --output data/train.conll",
        "data --output hard.conll",
        "data --output data/dev.csv",
        "brat/a.ann --output brat/a.txt",
    ],
)
def test_an_input_is_never_replaced(run, command, words):
    assert_refused(run, f"{command} {words}", "would replace the input")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("convert brat/a.txt --to text --output brat/a.ann", "would replace"),
        ("predict --model run notes --output run/model/model.json", "would replace"),
        ("predict --model run notes --output run/report.html", "would replace"),
        ("predict --model run notes --output data/test.conll", "would be taken for gold"),
        ("predict --model run notes --output data/test.csv", "would be taken for gold"),
        ("convert notes --output data/test.csv", "would be taken for gold"),
        ("convert notes --output all.xlsx", ".csv for a table"),
        ("sweep --config bilstm_crf --config.data=data --output data/dev.csv", "would replace"),
        ("sweep --config bilstm_crf --config.data=data --output data/test.csv", "taken for gold"),
        (
            "sweep --config bilstm_crf --workdir sweep --output sweep/row/seed0/metrics.json",
            "would",
        ),
    ],
)
def test_companions_runs_and_corpora_are_safe(run, words, message):
    assert_refused(run, words, message)


def assert_refused(run, words, message):
    before = contents()
    status, err = run(words)
    assert (status, message in err, contents()) == (1, True, before)


def test_a_file_on_standard_input_is_never_replaced(run, monkeypatch):
    with open("data/train.conll") as stream:
        monkeypatch.setattr("sys.stdin", stream)
        assert_refused(run, "convert - --output data/train.conll", "would replace")


@pytest.mark.parametrize("name", ["all.jsonl", "all.txt", "all.html", "all.csv"])
def test_an_output_in_the_input_folder_is_never_read(run, name):
    for month in "may", "june":
        shutil.copytree("brat", f"notes/{month}")
    command = f"convert notes --output notes/{name}"
    assert run(command)[0] == 0
    first = contents()
    assert (run(command)[0], contents()) == (0, first)
    with open(f"notes/{name}", "a") as stream:
        stream.write("A correction by hand.\n")
    assert_refused(run, command, "would replace")


def test_predicting_into_the_input_folder_again_labels_only_the_inputs(run, roles):
    for name in "one", "one", "two":
        assert run(f"predict --model {roles} notes --output notes/{name}.jsonl")[0] == 0
        assert [document.id for document in eventjax.read(f"notes/{name}.jsonl")] == ["a", "b"]


def test_predicting_to_a_table(run, roles):
    assert run(f"predict --model {roles} notes --output events.csv")[0] == 0
    expected = eventjax.rows(eventjax.load(roles).predict(eventjax.read("notes")))
    header, *lines = Path("events.csv").read_text("utf-8-sig").splitlines()
    assert (header.split(","), len(lines)) == (list(expected[0]), len(expected))
