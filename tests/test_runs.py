"""Whole runs: several tasks in one model, several corpora, and data that is in memory."""

import json

import numpy as np
import pytest

import eventjax
from eventjax import UserError
from eventjax.config import resolve
from eventjax.corpora.splits import SAMPLE
from eventjax.document import Sentence, count_sentences, map_sentences, sentences_of
from eventjax.layers.compute import Compute
from eventjax.main import main
from eventjax.scoring.predicates import predicates
from eventjax.testing import random_model
from eventjax.training.data import Data
from eventjax.training.fit import NetworkRecipe
from tests.encoder_fixture import random_weights, write_encoder

SMALL = {"layers": 1, "hidden": 16, "word_size": 32, "direction": "both", "context": 1}
SMALL |= {"epochs": 5, "batch_tokens": 400, "learning_rate": 0.02, "prior_bias": True}
TAGGER = {name: value for name, value in SMALL.items() if name != "context"}
TEXT = "Rebels attacked the town on Monday."


def history(workdir):
    return list(map(json.loads, (workdir / "history.jsonl").read_text().splitlines()))


def only(layer, documents):
    return map_sentences(documents, lambda s: Sentence(s.tokens, **{layer: getattr(s, layer)}))


@pytest.fixture(scope="module", params=["triggers,frames", "predicates,frames"])
def joint(request, tmp_path_factory):
    config, workdir = SMALL | {"task": request.param}, tmp_path_factory.mktemp("joint")
    if request.param == "triggers,frames":
        config["predicate_epochs"] = 0
    return config, workdir, eventjax.train(config, workdir)


def test_one_network_learns_both_tasks_and_logs_each_term(joint):
    config, workdir, _ = joint
    first, *_, last = history(workdir)
    terms = {f"loss/{task}/tags" for task in config["task"].split(",")}
    for split in "train", "dev":
        assert {name for name in last[split] if name.startswith("loss/")} == terms
        assert all(last[split][term] < first[split][term] for term in terms)
    assert all(last["dev"][f"{task}/f1"] > 0.4 for task in config["task"].split(","))
    assert not (workdir / "predicates").exists()


def test_its_metrics_are_those_of_evaluate(joint, capsys):
    config, workdir, metrics = joint
    assert json.loads((workdir / "metrics.json").read_text()) == metrics
    assert main(["evaluate", "--model", str(workdir), str(SAMPLE / "test.txt"), "--json"]) == 0
    evaluated = json.loads(capsys.readouterr().out)
    if config["task"] == "triggers,frames":
        assert evaluated.keys() == {"triggers", "frames", "frames_end_to_end"}
        assert (metrics["test"], list(metrics["dev"])) == (evaluated, ["triggers", "frames"])
    else:  # one layer, so as for any role model
        ours = {"frames": metrics["test"], "frames_end_to_end": metrics["test_end_to_end"]}
        assert ours == evaluated


def test_it_labels_raw_text_and_does_the_same_once_saved(joint, tmp_path):
    model = eventjax.load(joint[1])
    (document,) = model.predict(TEXT)
    (frame,) = document.sentences[0].frames
    assert (frame.predicate, bool(frame.arguments)) == (1, True)
    model.save(tmp_path)
    assert eventjax.load(tmp_path).predict(TEXT) == [document]


def test_it_resumes_bit_for_bit(joint, tmp_path, capsys):
    config, workdir, metrics = joint
    eventjax.train(config | {"epochs": 2}, tmp_path)
    fields = [f"--config.{name}={value}" for name, value in config.items()]
    assert main(["--config", "db_lstm8:paper", "--workdir", str(tmp_path), *fields]) == 0
    assert "frames, test" in capsys.readouterr().out
    assert json.loads((tmp_path / "metrics.json").read_text()) == metrics
    ours, theirs = (np.load(folder / "model/weights.npz") for folder in (tmp_path, workdir))
    np.testing.assert_equal(dict(ours), dict(theirs))


def test_each_corpus_of_a_mixture_teaches_the_layer_that_it_has(sample, tmp_path):
    for number, layer in enumerate(["triggers", "frames"]):
        (tmp_path / layer).mkdir()
        for split, documents in vars(sample).items():
            eventjax.write(only(layer, documents[number::2]), tmp_path / layer / f"{split}.jsonl")
    config = SMALL | {"task": "triggers,frames", "predicate_epochs": 0, "repeats": "3,1"}
    config["data"] = f"{tmp_path / 'triggers'},{tmp_path / 'frames'}"
    recipe = NetworkRecipe(resolve(config))
    gold = recipe.gold(recipe.config.build(Data).load())
    assert count_sentences(gold["triggers"].train) == 3 * count_sentences(sample.train[::2])
    assert count_sentences(gold["frames"].train) == count_sentences(sample.train[1::2])

    metrics, model = eventjax.train(config, tmp_path / "run"), eventjax.load(tmp_path / "run")
    for number, layer in enumerate(["triggers", "frames"]):
        own = only(layer, sample.test[number::2])
        alone = eventjax.score(own, model.predict(own, layers=[layer]))[layer]
        assert metrics["test"][layer]["f1"] == alone["f1"] > 0.3
    with pytest.raises(UserError, match="for each corpus of data, which names 2"):
        eventjax.train(config | {"repeats": "3"}, tmp_path / "other")


def test_predicates_are_a_task_of_their_own(sample, tmp_path):
    metrics = eventjax.train(TAGGER | {"task": "predicates"}, tmp_path)
    bare = map_sentences(sample.test, lambda s: Sentence(s.tokens))
    predicted = eventjax.load(tmp_path).predict(bare)
    expected, found = (
        {(n, p) for n, s in enumerate(sentences_of(side)) for p in predicates(s)}
        for side in (sample.test, predicted)
    )
    f1 = 2 * len(expected & found) / (len(expected) + len(found))
    assert metrics["test"]["f1"] == pytest.approx(f1)
    assert f1 > 0.6
    assert not any(frame.arguments for s in sentences_of(predicted) for frame in s.frames)


def test_documents_in_memory_train_as_their_files_do(sample, tmp_path):
    config = TAGGER | {"task": "triggers", "epochs": 2}
    metrics = eventjax.train(config | {"data": vars(sample)}, tmp_path / "memory")
    assert metrics == eventjax.train(config, tmp_path / "files")
    drawn = eventjax.train(config | {"data": sample.train}, tmp_path / "list")
    assert (drawn["dev"]["support"] > 0, "test" in drawn) == (True, False)
    with pytest.raises(UserError, match="other data"):
        eventjax.train(config | {"data": sample.train[1:]}, tmp_path / "list")


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_precision_reaches_the_encoder_new_and_loaded(precision, tmp_path, monkeypatch):
    """A CPU computes both alike, so this watches what the matmuls are asked for."""
    encoder = write_encoder(tmp_path / "bert", random_weights(seed=7))  # which no cache holds
    fields = {"task": "triggers", "layers": 1, "encoder": str(encoder), "precision": precision}
    asked, matmul = [], Compute.matmul
    monkeypatch.setattr(Compute, "matmul", lambda c, *x: asked.append(c.precision) or matmul(c, *x))
    model, _ = random_model(fields)
    assert set(asked) == {precision}
    assert model.featuriser.transformer.precision == precision
    model.save(tmp_path)
    assert eventjax.load(tmp_path).featuriser.transformer.precision == precision
