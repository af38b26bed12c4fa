"""Each file in examples/, by the command that it documents."""

import json
import re
import runpy
import shlex
from pathlib import Path

import jax
import numpy as np
import pytest

import eventjax
from eventjax import testing
from eventjax.main import main
from eventjax.packing.rows import Layout, Shapes

ROOT = Path(__file__).parents[2]
TINY = ["--config.hidden=8", "--config.word_size=8", "--config.epochs=3"]
EXAMPLES = sorted(path.stem for path in (ROOT / "examples").glob("*.py"))


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_trains_and_predicts(name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    path = Path(f"examples/{name}.py")
    assert len(path.read_text().splitlines()) < 50
    (command,) = re.findall(r"^ *eventjax (.*)", runpy.run_path(str(path))["__doc__"], re.M)
    words = shlex.split(command)
    assert " ".join(words) in (ROOT / "docs/extending.md").read_text()
    assert main([*words, *TINY, "--config.learning_rate=0.05", "--workdir", str(tmp_path)]) == 0
    runs = [p.parent for p in tmp_path.rglob("run.json") if f"examples.{name}:" in p.read_text()]
    assert len(runs) == (3 if words[0] == "sweep" else 1)

    capsys.readouterr()
    model, text = ["--model", str(runs[0])], "eventjax/corpora/sample/test.txt"
    assert main(["evaluate", *model, "--allow", f"examples.{name}", text, "--json"]) == 0
    ((layer, score),) = json.loads(capsys.readouterr().out).items()
    assert score["f1"] == json.loads((runs[0] / "metrics.json").read_text())["test"]["f1"] > 0
    (document,) = eventjax.load(runs[0]).predict("Floods killed six people in Sindh.")
    assert document.predicted == [layer]


def test_the_focal_loss_equals_its_formula():
    fields = {"task": "triggers", "head": "examples.focal_loss:Focal", "layers": 1, "hidden": 4}
    with pytest.raises(eventjax.UserError, match="crf cannot be True"):
        testing.random_model(fields | {"crf": True})
    model, documents = testing.random_model(fields | {"gamma": 0.5})
    examples = model.examples(documents, model.tasks["triggers"], gold=True)
    batch = examples.batch(Layout(examples.pack(Shapes(200))[0], examples.lengths))
    weights, tags = jax.device_get(model.weights), batch.heads["triggers"]["tags"]
    scores = model.network.run("__call__", weights, batch)["triggers"].emissions
    p = np.take_along_axis(jax.nn.softmax(scores.reshape(*tags.shape, -1)), tags[..., None], -1)
    p = p[batch.segments >= 0]
    sums, size = model.network.run("loss", weights, batch)
    assert sums["triggers/focal"] == pytest.approx(-(np.sqrt(1 - p) * np.log(p)).sum(), rel=1e-4)
    assert size == len(p)
