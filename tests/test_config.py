"""A value that does nothing is refused, and all that the manual and the configs say is accepted."""

import re
import shlex
from pathlib import Path

import pytest

import eventjax
from eventjax import UserError, runs
from eventjax.config_files import BUNDLED, load_config, parse_value
from eventjax.sweeps.plan import make_plan

ROOT = Path(__file__).parents[1]
SHIPPED = [
    *sorted(path.stem for path in BUNDLED.glob("*.py")),
    *("db_lstm8:paper", "causal_bootstrap:logreg", "causal_bootstrap:relations"),
    *(f"deeb_rnn:{variant}" for variant in (0, 1, 2, "bigru")),
]
NO_VECTORS = {"causal_logreg", "causal_bootstrap:logreg"}


@pytest.fixture
def check(monkeypatch, tmp_path):
    """Goes through `train` as far as reading the data."""
    monkeypatch.setattr(runs, "run", lambda config, *_: config)
    return lambda name, *changes: eventjax.train(load_config(name, options(changes)), tmp_path)


def options(changes):
    return [f"--config.{change}" for change in changes]


def manual_commands():
    for page in ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(BUNDLED.glob("*.py")):
        text = page.read_text("utf-8").replace("\\\n", " ")
        for command in re.findall(
            r"eventjax ((?:sweep |benchmark )?--config [a-z][^`#&\n]*)", text
        ):
            if not re.search(r"examples[./]|=[\w.]+:[A-Za-z]", command):  # tested in extending/
                yield " ".join(command.split())


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("bilstm_crf", ["encoder=BERT", "tune_vectors=True"]),
        ("bilstm_crf", ["encoder_layers='1'"]),
        ("bilstm_crf", ["vectors=V", "word_size=7"]),
        ("bilstm_crf", ["window=5"]),
        ("bilstm_crf", ["context=3"]),
        ("bilstm_crf", ["rounds=2"]),
        ("relations", ["crf=False"]),
        ("relations", ["doc2vec=8"]),
        ("causal_logreg", ["hidden=8"]),
        ("causal_bootstrap", ["added_weight=0.5"]),
        ("doc_types", ["encoder='BERT'"]),
    ],
)
def test_a_value_that_does_nothing_is_refused(check, name, changes):
    with pytest.raises(UserError, match=f"{changes[-1]} has no effect"):
        check(name, *(change.replace("'", "") for change in changes))


def test_a_default_is_never_refused(check):
    assert "crf" not in check("relations", "crf=true").in_effect


def test_a_sweep_refuses_a_value_only_if_no_row_takes_it():
    plan = make_plan("bilstm_crf", options(["window=5"]), {"model": ["tagger", "window"]}, ())
    assert [row.config.in_effect.get("window") for row in plan.rows] == [None, 5]
    with pytest.raises(UserError, match="window=5 has no effect"):
        make_plan("bilstm_crf", options(["window=5"]), {"hidden": [8, 16]}, ())
    with pytest.raises(UserError, match="window=3 has no effect"):
        make_plan("bilstm_crf", [], {"window": [3, 5]}, ())


@pytest.mark.parametrize("name", SHIPPED)
def test_every_shipped_config_is_accepted_also_with_vectors_or_an_encoder(check, name):
    given = [[]] if name in NO_VECTORS else [[], ["vectors=V"]]
    if name not in {*NO_VECTORS, "doc_types"}:
        given += [["encoder=BERT"], ["vectors=V", "encoder=BERT"]]
    for changes in given:
        taken = check(name, *changes).in_effect
        assert all(taken[field] == value for field, value in (x.split("=") for x in changes))
        assert make_plan(name, options(changes), {}, ()).rows


@pytest.mark.parametrize("command", sorted(set(manual_commands())))
def test_every_command_in_the_manual_is_accepted(check, command):
    words = shlex.split(command)
    name = words[words.index("--config") + 1]
    changes = [word.removeprefix("--config.") for word in words if word.startswith("--config.")]
    if words[0] == "sweep":
        axes = (word.split("=") for word in words if re.match(r"\w+=", word))
        grid = {key: [parse_value(key, x, "") for x in text.split(",")] for key, text in axes}
        assert make_plan(name, options(changes), grid, ()).rows
    else:
        assert check(name, *changes).in_effect
