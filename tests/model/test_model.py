import json
import shutil
from dataclasses import replace

import jax
import numpy as np
import pytest

import eventjax
from eventjax import Document, Frame, Sentence, Span, UserError, workdir
from eventjax.model.model import Model


def metrics(folder):
    return json.loads((folder / "metrics.json").read_text())


def write_corpus(folder, train, test):
    folder.mkdir()
    for name, documents in ("train", train), ("dev", test), ("test", test):
        eventjax.write(documents, folder / f"{name}.jsonl")
    return str(folder)


def test_the_main_config_learns(roles):
    history = (roles / "history.jsonl").read_text().splitlines()
    assert metrics(roles)["test"]["f1"] > 0.3 > json.loads(history[0])["dev"]["f1"]
    assert (roles / "report.html").exists()


@pytest.mark.parametrize("name", ["bilstm_crf", "deeb_rnn", "cnn_bilstm", "causal_lstm"])
def test_other_networks_learn_and_reload_to_the_same_score(name, tiny, sample, tmp_path):
    config = tiny(name, epochs=20, hidden=32, word_size=32, patience=0, learning_rate=0.01)
    config.update(dropout=0.1, input_dropout=0.1)
    scores = eventjax.train(config, tmp_path)
    model = eventjax.load(tmp_path)
    ((layer, task),) = model.layers.items()
    again = eventjax.score(task.gold(sample.test), model.predict(sample.test))[layer]
    assert again["f1"] == scores["test"]["f1"] > 0.3
    (raw,) = model.predict("Heavy rain caused floods in the valley. Rebels attacked the town.")
    assert any(getattr(sentence, layer) for sentence in raw.sentences)


def test_any_length_is_labelled_in_order_with_a_handful_of_compilations(roles):
    model = eventjax.load(roles)
    sentences = [Sentence(["rain"] * n, frames=[Frame(n - 1)]) for n in range(1, 301)]
    sentences[5].tokens[0] = "x" * 50_000
    (first,) = model.predict(Document("d", sentences))
    compiled = model.steps[False]._cache_size()
    assert model.predict([Document("d", sentences)]) == [first]
    assert model.steps[False]._cache_size() == compiled <= 3
    assert [s.frames[0].predicate for s in first.sentences] == list(range(300))
    assert all(a.end <= len(s.tokens) for s in first.sentences for a in s.frames[0].arguments)
    assert all(not s.frames[0].arguments for s in sentences)  # the input is left alone


def test_a_sentence_of_5000_tokens_leaves_its_neighbours_unchanged(roles, sample):
    model, long = eventjax.load(roles), Sentence(["rain"] * 5000, frames=[Frame(0)])
    among = model.predict([sample.test[0], Document("long", [long]), sample.test[1]])
    gold = [replace(document, predicted=None) for document in among[::2]]
    assert eventjax.score(gold, model.predict(sample.test[:2]))["frames"]["f1"] == 1


def test_nothing_to_label_is_no_error(roles):
    model = eventjax.load(roles)
    assert model.predict([]) == []
    empty = Document("d", [Sentence(["Hello"], frames=[]), Sentence([], frames=[])])
    assert model.predict(empty) == [Document("d", empty.sentences, predicted=["frames"])]


@pytest.mark.parametrize("tune", [False, True])
def test_a_word_first_met_in_prediction_has_its_vector(tune, tiny, tmp_path):
    def document(event, other):
        sentences = [Sentence([event], triggers=[Span(0, 1, "E")]), Sentence([other], triggers=[])]
        return Document(event, sentences)

    vectors = tmp_path / "vectors.txt"
    vectors.write_text("".join(f"event{i} 1 0\nother{i} 0 1\n" for i in range(40)))
    train = [document(f"event{i}", f"other{i}") for i in range(30)]
    data = write_corpus(tmp_path / "data", train, train[:5])
    config = tiny("bilstm5", data=data, vectors=str(vectors), tune_vectors=tune, epochs=15)
    eventjax.train(config, tmp_path / "run")
    vectors.unlink()
    shutil.rmtree(data)
    event, other = eventjax.load(tmp_path / "run").predict([["event39"], "other39"])
    assert [len(d.sentences[0].triggers) for d in (event, other)] == [1, 0]


def test_class_weights_raise_recall_under_the_crf(tiny, tmp_path):
    sentences = [Sentence(["rain"], triggers=[Span(0, 1, "E")] * (i % 4 == 0)) for i in range(40)]
    data = write_corpus(tmp_path / "data", *[[Document("d", sentences)]] * 2)
    recalls = []
    for power in 0.0, 2.0:
        config = tiny("bilstm_crf", data=data, class_weights=power, tune_recall=False, epochs=1)
        config.update(batch_tokens=1, learning_rate=0.05, half_life=1.5, averaging=0.0, epochs=6)
        config.update(dropout=0.0, input_dropout=0.0, word_dropout=0.0)  # so that it settles
        eventjax.train(config, tmp_path / str(power))
        last = (tmp_path / str(power) / "history.jsonl").read_text().splitlines()[-1]
        recalls.append(json.loads(last)["dev"]["f1"])
    assert recalls == [0, pytest.approx(0.4)]


def test_init_from_matches_words_and_labels_by_name(roles, sample, tiny, tmp_path):
    new = Sentence(["aardvarks", "dig"], frames=[Frame(1, [Span(0, 1, "AAA")])])
    data = write_corpus(tmp_path / "data", [*sample.dev, Document("new", [new])], sample.test)
    config = tiny("db_lstm8", data=data, init_from=str(roles), epochs=1, learning_rate=0.0)
    assert (
        eventjax.train(config, tmp_path / "run")["test"]["f1"] > metrics(roles)["test"]["f1"] - 0.05
    )
    old, model = eventjax.load(roles), eventjax.load(tmp_path / "run")
    assert "AAA" in model.tasks["frames"].labels

    def columns(model):
        weights, labels = jax.device_get(model.weights), list(model.tasks["frames"].labels)
        word = weights["embeddings"]["words"][model.featuriser.ids["words"]["the"]]
        return word, weights["heads_frames"]["kernel"][..., labels.index("ARG0")]

    for after, before in zip(columns(model), columns(old), strict=True):
        np.testing.assert_allclose(after, before, atol=1e-6)
    with pytest.raises(UserError, match=r"--config\.hidden=12"):
        eventjax.train({**config, "hidden": 13}, tmp_path / "wider")


def test_a_workdir_refuses_another_run(roles, sample, tiny, tmp_path):
    used, config = shutil.copytree(roles, tmp_path / "used"), tiny("db_lstm8", epochs=6)
    other_data = write_corpus(tmp_path / "data", sample.train[1:], sample.dev)
    for change, cause in (
        ({"hidden": 13}, "hidden=12, not 13"),
        ({"data": other_data}, "other data"),
    ):
        with pytest.raises(UserError, match=cause):
            eventjax.train({**config, **change}, used)
    with workdir.locked(used), pytest.raises(UserError, match="Another run is using"):
        eventjax.train(config, used)
    shutil.rmtree(used / "checkpoints")
    with pytest.raises(UserError, match="no checkpoint to resume from"):
        eventjax.train(config, used)
    assert isinstance(eventjax.load(used), Model)
    assert metrics(used) == metrics(roles)


def test_a_folder_of_the_users_own_is_not_overwritten(tiny, tmp_path):
    (tmp_path / "config.json").write_text("mine")
    with pytest.raises(UserError, match="is not a run's"):
        eventjax.train(tiny("db_lstm8"), tmp_path)
    assert (tmp_path / "config.json").read_text() == "mine"
