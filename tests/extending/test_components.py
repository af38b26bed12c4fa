"""Components of every kind, from a project outside the repository."""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

import eventjax
from eventjax import UserError, testing
from eventjax.config import resolve
from eventjax.main import main

TINY = {"task": "triggers", "word_size": 6, "epochs": 1, "learning_rate": 0.05}
STACK = TINY | {"layers": 1, "hidden": 6}
EVERY_KIND = STACK | {
    "task": "lab:Coded",
    "model": "lab:Capitals",
    "cell": "lab:Elman",
    "head": "lab:Scaled",
    "optimiser": "lab:heavy_ball",
}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    shutil.copy(Path(__file__).with_name("lab.py"), tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [folder for folder in sys.path if folder])
    yield
    sys.modules.pop("lab", None)


def command(fields, *words):
    Path("mine.py").write_text(f"import lab\n\ndef get_config():\n    return {fields!r}\n")
    return main([*words, "--config", "mine.py", "--workdir", "run"])


def overridden(fields, **texts):
    Path("mine.py").write_text(f"def get_config():\n    return {fields!r}\n")
    return resolve(eventjax.load_config("mine.py", [f"--config.{k}={x}" for k, x in texts.items()]))


def test_every_kind_trains_and_loads_only_if_allowed(capsys):
    texts = {"leak": "0.1", "penalty": "0.001", "scale": "2", "code": "1.50", "momentum": "0.5"}
    assert command(EVERY_KIND, *(f"--config.{k}={x}" for k, x in texts.items())) == 0
    stored = json.loads(Path("run/config.json").read_text())
    assert [stored[name] for name in texts] == [0.1, 0.001, 2.0, "1.50", 0.5]
    dev = json.loads(Path("run/history.jsonl").read_text())["dev"]
    assert dev["loss"] == pytest.approx(dev["loss/entities/scaled"] + dev["loss/entities/size"])
    assert dev["loss/entities/size"] > 0

    del sys.modules["lab"]
    for folder in "run", "run/model":
        Path(folder, "lab.py").write_text("raise SystemExit('the workdir ran')")
    Path("news.txt").write_text("Floods killed six people.")
    capsys.readouterr()
    assert main(["predict", "--model", "run", "news.txt"]) == 1
    assert "--allow lab" in capsys.readouterr().err
    assert "lab" not in sys.modules
    assert main(["predict", "--model", "run", "--allow", "lab", "news.txt"]) == 0
    assert json.loads(capsys.readouterr().out)["predicted"] == ["entities"]

    Path("lab.py").rename("elsewhere.py")
    del sys.modules["lab"]
    with pytest.raises(UserError, match="lab:Coded cannot be imported"):
        eventjax.load("run", allow=["lab"])


def test_an_optax_optimiser_resumes_exactly_and_is_not_needed_to_predict():
    fields = TINY | {"model": "lab:Dense", "optimiser": "optax:lion", "b1": 0.8}
    for workdir, epochs in ("whole", 2), ("parts", 1), ("parts", 2):
        eventjax.train(fields | {"epochs": epochs}, workdir)
    whole, parts = (
        [json.loads(line)["dev"] for line in Path(run, "history.jsonl").read_text().splitlines()]
        for run in ("whole", "parts")
    )
    assert whole == parts
    assert whole[0] != whole[1]
    assert list(eventjax.load("parts").config.outside) == ["lab:Dense"]


def test_a_sweep_reaches_a_cells_field_and_notices_its_code(capsys):
    fields = STACK | {"cell": "lab:Decay"}
    assert command(fields, "sweep", "--grid", "keep=0,0.25", "--json") == 0
    rows = json.loads(capsys.readouterr().out)["rows"]
    assert [row["settings"]["keep"] for row in rows] == [0, 0.25]
    first, second = (row["runs"][0]["workdir"] for row in rows)
    kernels = [
        np.load(f"{run}/model/weights.npz")["heads_triggers/kernel"] for run in (first, second)
    ]
    assert not np.allclose(*kernels)

    def runs_after(old, new):
        Path("lab.py").write_text(Path("lab.py").read_text().replace(old, new))
        del sys.modules["lab"]
        assert command(fields, "sweep", "--grid", "keep=0") == 0
        return len(list(Path("run").glob("*/seed0")))

    assert runs_after("# a float", "# a number") == 2
    assert runs_after("+ extras[0]", "+ jnp.tanh(extras[0])") == 3
    with pytest.raises(UserError, match=r"other code \(lab:Decay\)"):
        eventjax.train(fields | {"keep": 0}, first)


@pytest.mark.parametrize("text", ["007", "1e3", "1.50", "True", "null", "[1]", ""])
def test_a_string_field_stays_as_it_was_typed(text):
    assert overridden(EVERY_KIND, code=text)["code"] == text


def test_other_fields_are_read_by_their_types():
    assert overridden(EVERY_KIND, shout="yes", leak=".5")["shout"] is True
    with pytest.raises(UserError, match="leak is 'much', but it must be a number"):
        overridden(EVERY_KIND, leak="much")
    with pytest.raises(UserError, match=r"leak is -1\.0, but it must be at least 0"):
        overridden(EVERY_KIND, leak="-1")


def test_a_default_may_shadow_a_built_in_fields():
    config = resolve(TINY | {"model": "lab:Dense", "head": "lab:Scaled"})
    assert (config["hidden"], config["dropout"], config["crf"]) == (5, 0.25, False)
    with pytest.raises(UserError, match="Two components take dropout"):
        resolve(TINY | {"model": "lab:Dense", "word_path": 4})


def test_the_usual_head_has_a_name_for_a_grid():
    assert resolve(STACK | {"head": "tags"})["crf"] is True


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"leak": 0.1}, "no field 'leak'"),
        ({"model": "lab:Centred", "dropout": 0.1}, "dropout=0.1 has no effect"),
    ],
)
def test_a_field_that_no_component_takes_is_refused(changes, message):
    with pytest.raises(UserError, match=message):
        testing.check_save_and_load(TINY | changes)


@pytest.mark.parametrize(
    ("field", "name", "cause"),
    [
        ("cell", "nowhere:Elman", "No module named 'nowhere'"),
        ("cell", "lab:Elmann", "has no attribute 'Elmann'"),
        ("cell", "lab:Dense", "not a subclass of eventjax.layers.cells.Cell"),
        ("cell", "lab:Narrow", "carry"),
        ("cell", "lab:Raising", "lab.py, line"),
        ("model", "lab:RowsFirst", "shapes"),
        ("head", "lab:Unsummed", "scalar"),
        ("task", "lab:Layerless", "layer"),
        ("optimiser", "lab:no_optimiser", "NoneType"),
    ],
)
def test_a_bad_component_gets_one_message_that_names_it(field, name, cause, capsys):
    assert command((TINY if field == "model" else STACK) | {field: name}, "train") == 1
    message = capsys.readouterr().err.splitlines()[-1]
    assert message.startswith("eventjax: ")
    assert name in message
    assert cause in message


def test_sound_components_pass_the_exported_checks():
    testing.check_batch_independence(EVERY_KIND)
    testing.check_save_and_load(EVERY_KIND)


@pytest.mark.parametrize("name", ["lab:Centred", "lab:CountsPadding"])
def test_a_leak_is_found_and_named(name):
    with pytest.raises(AssertionError, match=f"{name}: .* depends on the batch"):
        testing.check_batch_independence(TINY | {"model": name, "crf": False})
