"""Finding predicates, chains of models, and their probabilities."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

import eventjax
from eventjax import Chain, Document, Frame, Sentence, Span, UserError
from eventjax.document import map_sentences, sentences_of
from eventjax.main import main
from eventjax.scoring.calibration import outcomes

TEXT = "Heavy rain caused floods in the valley. Rebels attacked the town on Monday."


@pytest.fixture(scope="module")
def triggers(tiny, tmp_path_factory):
    workdir = tmp_path_factory.mktemp("triggers")
    eventjax.train(tiny("bilstm_crf", epochs=8, dropout=0.1, input_dropout=0.1), workdir)
    return workdir


def predicates(sentence):
    return [frame.predicate for frame in sentence.frames]


def test_the_end_to_end_score_is_that_of_bare_tokens(roles, sample):
    model = eventjax.load(roles)
    bare = map_sentences(sample.test, lambda sentence: Sentence(sentence.tokens))
    predicted = model.predict(bare)
    expected, found = (
        {(n, p) for n, s in enumerate(sentences_of(side)) for p in predicates(s)}
        for side in (sample.test, predicted)
    )
    recorded = json.loads((roles / "metrics.json").read_text())["test_end_to_end"]
    f1 = 2 * len(expected & found) / (len(expected) + len(found))
    assert recorded["predicates"]["f1"] == pytest.approx(f1)
    assert f1 > 0.6
    assert recorded["f1"] == eventjax.score(sample.test, predicted)["frames"]["f1"] > 0.2
    assert all(0 < frame.score <= 1 for s in sentences_of(predicted) for frame in s.frames)


def test_predicates_are_proposed_only_where_the_layer_is_absent(roles):
    tokens = ["Rebels", "attacked", "the", "town", "."]
    given = [Sentence(tokens, frames=[]), Sentence(tokens, frames=[Frame(3)]), Sentence(tokens)]
    (document,) = eventjax.load(roles).predict(Document("d", [*given, Sentence([])]))
    assert [predicates(sentence) for sentence in document.sentences] == [[], [3], [1], []]


def test_every_trigger_gets_one_frame(roles):
    model, tokens = eventjax.load(roles), ["Rebels", "attacked", "the", "town", "."]

    def frames(*bounds):
        sentence = Sentence(tokens, triggers=[Span(*pair, "E") for pair in bounds])
        return predicates(model.predict(Document("d", [sentence]))[0].sentences[0])

    assert [frames(), frames((0, 2)), frames((2, 4))] == [[1], [1], [1, 2]]
    of_events = replace(model.finder.tasks["predicates"], of_events=True)
    model = replace(model, finder=replace(model.finder, tasks={"predicates": of_events}))
    assert [frames(), frames((0, 2)), frames((2, 4))] == [[], [0], [2]]


def test_a_model_of_event_arguments_follows_its_triggers(tiny, tmp_path):
    def event(other):
        frames = [Frame(1, [Span(0, 1, "Agent")])]
        return Sentence(["they", "hit", other], triggers=[Span(1, 2, "Attack")], frames=frames)

    (tmp_path / "data").mkdir()
    documents = [Document(str(n), [event(f"w{n}")]) for n in range(20)]
    eventjax.write(documents, tmp_path / "data" / "train.jsonl")
    config = tiny("event_roles", data=str(tmp_path / "data"), epochs=30, patience=0)
    eventjax.train(config, tmp_path / "run")
    model = eventjax.load(tmp_path / "run")
    (frame,) = (
        model.predict(Document("d", [replace(event("w1"), frames=None)]))[0].sentences[0].frames
    )
    assert (frame.predicate, frame.arguments[0].label) == (1, "Agent")
    with pytest.raises(UserError, match="no predicate detector"):
        model.predict("They hit it.")


def test_a_chain_equals_a_pipe_in_either_order(roles, triggers, tmp_path, capsys):
    (tmp_path / "news.txt").write_text(TEXT)
    first, second = eventjax.load(triggers), eventjax.load(roles)
    (piped,) = second.predict(first.predict(eventjax.read(tmp_path / "news.txt")))
    words = ["predict", "--model", str(roles), "--model", str(triggers), str(tmp_path / "news.txt")]
    assert main([*words, "--output", str(tmp_path / "out.jsonl")]) == 0
    assert eventjax.read(tmp_path / "out.jsonl") == [piped]
    assert any(sentence.triggers for sentence in piped.sentences)
    for sentence in piped.sentences:
        assert [TEXT[start:end] for start, end in sentence.offsets] == sentence.tokens
        assert all(set(range(t.start, t.end)) & {*predicates(sentence)} for t in sentence.triggers)

    assert main([*words, "--output", str(tmp_path / "out.html")]) == 0
    assert piped.sentences[1].triggers[0].label in (tmp_path / "out.html").read_text()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sys.stdout.isatty", lambda: True)
        assert main(words) == 0
    assert '"tokens"' not in (shown := capsys.readouterr().out)
    assert "Monday" in shown
    with pytest.raises(UserError, match="Two of the models predict frames"):
        Chain([second, second])


def test_a_saved_chain_loads_as_one_model_and_gives_way_to_another(roles, triggers, tmp_path):
    chain = Chain([eventjax.load(roles), eventjax.load(triggers)])
    chain.save(tmp_path)
    loaded = eventjax.load(tmp_path)
    assert list(loaded.layers) == ["triggers", "frames"]
    assert loaded.predict(TEXT) == chain.predict(TEXT)
    chain.models[1].save(tmp_path)
    assert list(eventjax.load(tmp_path).layers) == ["triggers"]
    assert not (tmp_path / "model/chain").exists()


def test_min_score_keeps_exactly_what_is_as_probable(roles, sample):
    def arguments(min_score):
        documents = eventjax.load(roles).predict(sample.test, min_score)
        return [span for s in sentences_of(documents) for f in s.frames for span in f.arguments]

    everything = arguments(0)
    assert [] != arguments(0.6) == [span for span in everything if span.score >= 0.6] != everything
    with pytest.raises(UserError, match="from 0 to 1"):
        arguments(60)


def test_the_temperature_is_the_best_on_dev_and_changes_no_label(roles, sample):
    model = eventjax.load(roles)
    fitted, losses = model.temperatures["frames"], {}
    labelled = [replace(document, predicted=None) for document in model.predict(sample.dev)]
    for temperature in fitted, 1.0, fitted * 1.2, max(0.5, fitted / 1.2):
        predicted = replace(model, temperatures={"frames": temperature}).predict(sample.dev)
        assert eventjax.score(labelled, predicted)["frames"]["f1"] == 1
        scores, right = map(np.array, outcomes(sample.dev, predicted, "frames"))
        losses[temperature] = -np.log(np.where(right, scores, 1 - scores).clip(1e-4)).mean()
    assert min(losses, key=losses.get) == pytest.approx(fitted, abs=0.03)


@pytest.mark.parametrize("name", ["db_lstm8", "cnn_bilstm", "relations"])
def test_an_encoder_feeds_a_network_and_stays_with_it(name, tiny, tiny_encoder, sample, tmp_path):
    encoder = shutil.copytree(tiny_encoder, tmp_path / "bert")
    finder = {"predicate_epochs": 1} if name == "db_lstm8" else {}
    config = tiny(name, encoder=str(encoder), train_vectors=False, epochs=1, **finder)
    scores = eventjax.train(config, tmp_path / "run")
    with pytest.raises(UserError, match="other encoder"):
        eventjax.train({**config, "encoder_layers": "1"}, tmp_path / "run")
    shutil.rmtree(encoder)
    model = eventjax.load((tmp_path / "run").rename(tmp_path / "moved"))
    (layer,) = model.layers
    again = eventjax.score(sample.test, model.predict(sample.test))[layer]
    assert again.items() <= scores["test"].items()
    assert "words" not in model.weights.get("embeddings", {})
