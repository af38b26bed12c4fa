"""Events, causes, entities and labels: from a corpus that a rule makes, to raw text."""

import random

import pytest

import eventjax
from eventjax import Chain, Document, Frame, Relation, Sentence, Span, UserError

PEOPLE, DRUGS = ["women", "men", "boys"], ["aspirin", "codeine", "insulin"]
CALM = {"dropout": 0.0, "input_dropout": 0.0, "word_dropout": 0.0, "characters": 0, "hidden": 16}


def event(rng):
    """Nested arguments, two events on one trigger, and an attribute."""
    never, drugs = rng.random() < 0.4, rng.sample(DRUGS, rng.randint(1, 2))
    tokens = [
        "old",
        rng.choice(PEOPLE),
        "never" if never else "once",
        "took",
        *" and ".join(drugs).split(),
    ]
    trigger = Span(3, 4, "Intake", attributes={"Negation": True} if never else None)
    subject = [Span(0, 2, "Subject"), Span(0, 1, "Age")]
    frames = [
        Frame(3, [*subject, Span(i, i + 1, "Drug")], trigger=0) for i in range(4, len(tokens), 2)
    ]
    return Sentence([*tokens, "."], triggers=[trigger], entities=subject, frames=frames)


def cause(rng):
    first, second = (rng.choice(DRUGS) for _ in range(2))
    if rng.random() < 0.3:
        return Sentence(["some", first, "lay", "near", second, "."], relations=[])
    tokens = ["too", "much", first, "caused", "a", "rash", "and", "sleep", "."]
    pairs = [Relation(Span(0, 3), effect, "Cause-Effect") for effect in (Span(4, 6), Span(7, 8))]
    return Sentence(tokens, relations=pairs)


def corpus(make):
    rng = random.Random(0)
    documents = [Document(str(n), [make(rng)]) for n in range(130)]
    for document in documents:
        document.labels = ["causal" if document.sentences[0].relations else "plain"]
    return {"train": documents[:100], "dev": documents[100:]}


@pytest.fixture(scope="module")
def train(tiny, tmp_path_factory):
    def run(name, make, **changes):
        workdir, config = tmp_path_factory.mktemp(name), tiny(name, epochs=10, **CALM | changes)
        config.update(layers=1, batch_tokens=100, data=corpus(make))
        return eventjax.train(config, workdir), eventjax.load(workdir)

    return run


def words(sentence, span):
    return " ".join(sentence.tokens[span.start : span.end])


def test_events_come_whole_from_raw_text(train):
    metrics, model = train("events", event)
    assert metrics["dev"]["events"]["argument_classification"]["f1"] == 1
    assert metrics["dev"]["triggers"]["attributes"]["Negation"]["f1"] == 1
    two, one = model.predict(
        ["old men never took codeine and insulin.", "old boys once took aspirin."]
    )
    (sentence,) = two.sentences
    assert [(t.label, t.attributes) for t in sentence.triggers] == [("Intake", {"Negation": True})]
    assert [
        (f.trigger, {a.label: words(sentence, a) for a in f.arguments}) for f in sentence.frames
    ] == [
        (0, {"Subject": "old men", "Age": "old", "Drug": drug}) for drug in ("codeine", "insulin")
    ]
    assert (len(one.sentences[0].frames), one.sentences[0].triggers[0].attributes) == (1, None)
    assert [row["Drug"] for row in eventjax.rows([two])] == ["codeine", "insulin"]


def test_causes_are_spans_several_to_a_sentence(train):
    metrics, model = train("causes", cause)
    assert metrics["dev"]["f1"] == metrics["dev"]["sentence_f1"] == 1
    texts = ["too much insulin caused a rash and sleep.", "some codeine lay near aspirin."]
    causal, plain = (document.sentences[0] for document in model.predict(texts))
    pairs = [(words(causal, r.head), words(causal, r.tail), r.label) for r in causal.relations]
    assert pairs == [("too much insulin", x, "Cause-Effect") for x in ("a rash", "sleep")]
    assert all(
        0.5 < pair.score <= min(pair.head.score, pair.tail.score) for pair in causal.relations
    )
    assert plain.relations == []


def test_a_pair_classifier_finds_the_ends_of_its_pairs(train):
    metrics, model = train("causal_lstm", cause, end_epochs=30)
    assert metrics["dev_end_to_end"]["f1"] == 1
    (sentence,) = model.predict("too much insulin caused a rash and sleep.")[0].sentences
    assert [words(sentence, pair.head) for pair in sentence.relations] == ["too much insulin"] * 2


def test_nested_entities_let_a_model_that_reads_them_run_on_raw_text(train):
    (_, entities), (_, reader) = train("entities", event), train("bilstm_crf", event, entities=True)
    with pytest.raises(UserError, match="reads entity types"):
        reader.predict("old men once took codeine.")
    (sentence,) = Chain([reader, entities]).predict("old men once took codeine.")[0].sentences
    assert [words(sentence, x) for x in sentence.entities + sentence.triggers] == [
        "old men",
        "old",
        "took",
    ]


def test_labels_come_with_probabilities(train):
    metrics, model = train("labels", cause)
    document, empty = model.predict(["too much insulin caused a rash and sleep.", ""])
    assert (metrics["dev"]["f1"], document.labels, empty.labels) == (1, ["causal"], [])
    assert sum(document.label_scores.values()) == pytest.approx(1, abs=2e-4)
    assert document.label_scores["causal"] > 0.5
