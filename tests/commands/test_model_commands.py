import json
import shutil
import subprocess
import sys

import pytest

import eventjax
from eventjax.config import resolve
from eventjax.config_files import BUNDLED, load_config
from eventjax.corpora.splits import SAMPLE
from eventjax.main import main
from eventjax.timing import Workload

TEST = SAMPLE / "test.txt"


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(*words):
        status = main([str(word) for word in words])
        return status, *capsys.readouterr()

    return run


def test_predict_then_score_equals_evaluate_equals_training(run, roles):
    metrics = json.loads((roles / "metrics.json").read_text())
    trained = metrics["test"]
    evaluated = json.loads(run("evaluate", "--model", roles, TEST, "--json")[1])
    assert evaluated == {"frames": trained, "frames_end_to_end": metrics["test_end_to_end"]}
    assert run("predict", "--model", roles, TEST, "--output", "out.jsonl")[:2] == (0, "")
    scores = json.loads(run("score", TEST, "out.jsonl", "--json")[1])
    assert scores["frames"].items() <= trained.items()
    assert list(scores) == ["frames"]
    carried = eventjax.read("out.jsonl")[0].sentences[0].triggers
    assert carried == eventjax.read(TEST)[0].sentences[0].triggers != []


def test_no_commands_help_imports_jax():
    names = "train, sweep, benchmark, predict, evaluate"
    program = f"import sys; from eventjax.commands import {names}; assert 'jax' not in sys.modules"
    subprocess.run([sys.executable, "-c", program], check=True)


def test_an_empty_file_gives_empty_output(run, roles, tmp_path):
    (tmp_path / "empty.jsonl").touch()
    assert run("predict", "--model", roles, "empty.jsonl") == (0, "", "")


def test_a_label_unseen_in_training_is_scored_and_named(run, roles, tmp_path):
    frame = {"predicate": 1, "arguments": [{"start": 0, "end": 1, "label": "Quake"}]}
    line = {"id": "d", "sentences": [{"tokens": ["Rain", "fell"], "frames": [frame]}]}
    (tmp_path / "gold.jsonl").write_text(json.dumps(line))
    _, out, err = run("evaluate", "--model", roles, "gold.jsonl", "--json")
    assert json.loads(out)["frames"]["per_label"]["Quake"]["support"] == 1
    assert "never predicted: Quake" in err


def test_training_names_its_workdir_and_the_next_commands(run, tiny, tmp_path):
    fields = [f"--config.{name}={value}" for name, value in tiny("db_lstm8", epochs=1).items()]
    status, out, err = run("--config", "db_lstm8", *fields)
    assert (status, "seqeval F1" in out) == (0, True)
    assert "predict --model runs/db_lstm8-sample" in err
    assert "--config.data=propbank_ewt" in err
    assert eventjax.load(tmp_path / "runs/db_lstm8-sample").config["hidden"] == 12


def test_benchmark_counts_real_tokens(run, tiny):
    fields = [f"--config.{name}={value}" for name, value in tiny("db_lstm8").items()]
    out = run(
        "benchmark", "--config", "db_lstm8", *fields, "--tokens=2000", "--repeats=2", "--json"
    )[1]
    result = json.loads(out)
    assert result["tokens"] == pytest.approx(2000, rel=0.2)
    assert (
        result["train_spread"][0] <= result["train_tokens_per_second"] <= result["train_spread"][1]
    )
    assert {"predict_tokens_per_second", "compile_seconds", "device"} <= result.keys()


def test_arithmetic_is_counted_through_loops_and_without_dead_gradients(tiny, tmp_path):
    (tmp_path / "vectors.txt").write_text("the 1 2 3 4 5\n")
    config = tiny("bilstm5", layers=1, direction="forward", vectors=str(tmp_path / "vectors.txt"))
    work = Workload(resolve(config), 500)
    labels = len(work.model.tasks["triggers"].labels)
    frozen, others = 2 * 5 * 48, 2 * 12 * 48 + 2 * 12 * 2 * labels
    assert work.flops_per_token()["train"] == 2 * frozen + 3 * others


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--config db_lstm8 --config.hiden=3", "no field 'hiden'. Did you mean hidden?"),
        ("--config db_lstm8 --config.epochs=many", "must be a whole number"),
        ("--config db_lstm8 --config.dropout=1", "dropout is 1.0"),
        ("--config db_lstm8 --config.cell=rnn", "cell cannot be 'rnn'"),
        ("--config db_lstm8 --config.cell=gru --config.peepholes", "peepholes=True has no effect"),
        ("--config db_lstm8 --config.data=nowhere", "no folder or corpus 'nowhere'"),
        ("--config db_lstm8:papr", "no variant 'papr'"),
        ("--config configs/db_lstm9.py", "Did you mean db_lstm8?"),
        ("--config broken.py", "no field 'layer'. Did you mean layers?"),
        ("predict --model nowhere broken.py", "no model in nowhere"),
        ("trian", "Did you mean train?"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_nothing(run, tmp_path, words, message):
    code = "from eventjax.config import defaults\ndef get_config():\n    return defaults(layer=2)"
    (tmp_path / "broken.py").write_text(code)
    status, out, err = run(*words.split())
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert message in err
    assert [path.name for path in tmp_path.iterdir()] == ["broken.py"]


def test_a_value_after_a_space_is_refused(run):
    with pytest.raises(SystemExit, match="2"):
        run("--config", "db_lstm8", "--config.crf", "false")


@pytest.mark.parametrize("name", ["weights.npz", "model.json"])
def test_a_truncated_model_is_named(run, roles, tmp_path, name):
    path = shutil.copytree(roles / "model", tmp_path / "model") / name
    path.write_bytes(path.read_bytes()[:100])
    status, _, err = run("predict", "--model", ".", TEST)
    assert (status, f"{name} is missing or damaged" in err) == (1, True)


@pytest.mark.parametrize("path", sorted(BUNDLED.glob("*.py")), ids=lambda path: path.stem)
def test_every_config_is_valid_and_offline_by_default(path):
    config = resolve(load_config(str(path)))
    assert (config["data"], config.resolved.get("vectors", "")) == ("sample", "")
