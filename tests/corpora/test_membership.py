"""What joins a split, and how dev and `train_share` are drawn."""

import logging
import random
from dataclasses import replace

import pytest

import eventjax
from eventjax.corpora.splits import count_overlap, load_splits
from eventjax.document import (
    Document,
    Frame,
    Relation,
    Sentence,
    Span,
    count_sentences,
    map_sentences,
    mark_predicted,
    sentences_of,
)
from eventjax.errors import UserError


def corpus(sizes, word="gale"):
    def sentence(name):
        return Sentence([name, "blew"], triggers=[Span(1, 2, "WIND")], entities=[])

    return [
        Document(f"{word}{n}", [sentence(f"{word}{n}x{k}") for k in range(size)])
        for n, size in enumerate(sizes)
    ]


def guessed(documents):
    return map_sentences(documents, lambda s: replace(s, triggers=[Span(0, 1, "WIND")]))


def words(documents):
    return [sentence.tokens[0] for sentence in sentences_of(documents)]


@pytest.fixture
def log(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("eventjax"), "propagate", True)
    caplog.set_level(logging.INFO, "eventjax")
    return caplog


@pytest.fixture
def folder(tmp_path):
    eventjax.write(corpus([4] * 30), tmp_path / "train.jsonl")
    eventjax.write(corpus([4] * 3, "storm"), tmp_path / "test.jsonl")
    return tmp_path


SIZES = [[200], [3, 197], [100, 100], [70, 60, 70], [150] + [1] * 50, [30] * 4 + [2] * 40, [5] * 40]


@pytest.mark.parametrize("sizes", SIZES)
def test_a_tenth_is_a_tenth_of_the_sentences(sizes):
    documents = corpus(sizes)
    for seed in range(10):
        splits = load_splits(documents, seed)
        assert 10 <= count_sentences(splits.dev) <= 30
        assert sorted(words(splits.train + splits.dev)) == sorted(words(documents))
        for share in 0.1, 0.5:
            kept = load_splits({"train": documents, "dev": corpus([1])}, seed, train_share=share)
            assert count_sentences(kept.train) == pytest.approx(200 * share, rel=0.5)


def test_a_sound_draw_is_the_plain_sample_that_stored_runs_made():
    documents = corpus([5] * 40)
    drawn = sorted(random.Random(3).sample(range(40), 4))
    rest = [document for index, document in enumerate(documents) if index not in drawn]
    splits = load_splits(documents, 3, train_share=0.25)
    assert splits.dev == [documents[index] for index in drawn]
    assert splits.train == [rest[index] for index in sorted(random.Random(3).sample(range(36), 9))]


def regrouped(documents, size):
    sentences = random.Random(0).sample(list(sentences_of(documents)), count_sentences(documents))
    return [Document("c", sentences[at : at + size]) for at in range(0, len(sentences), size)]


@pytest.mark.parametrize(
    "copy",
    [
        lambda documents: documents,
        lambda documents: documents[:20],
        lambda documents: [replace(d, sentences=d.sentences[1:]) for d in documents],
        lambda documents: map_sentences(documents, lambda s: Sentence(["".join(s.tokens).upper()])),
        *(lambda documents, size=size: regrouped(documents, size) for size in (1, 7, 1000)),
    ],
)
def test_copies_stay_on_one_side(copy):
    documents = corpus([5] * 40) + copy(corpus([5] * 40))
    for seed in range(5):
        splits = load_splits(documents, seed)
        assert count_overlap(splits) == {}
        assert 0.05 <= count_sentences(splits.dev) / count_sentences(documents) <= 0.15


@pytest.mark.parametrize(
    ("name", "format", "make"),
    [
        ("train.jsonl.bak", "jsonl", lambda s: guessed(s["train"])),
        ("train.conll", "conll", lambda s: regrouped(s["train"], 1000)),
        ("train (2).jsonl", "jsonl", lambda s: s["train"]),
        ("test.pred.conll", "conll", lambda s: guessed(s["test"])),
        ("Test_Predictions.jsonl", "jsonl", lambda s: guessed(s["test"])),
        ("test-run7.jsonl", "jsonl", lambda s: mark_predicted(guessed(s["test"]), "triggers")),
        ("train-more.jsonl", "jsonl", lambda s: mark_predicted(guessed(s["test"]), "triggers")),
    ],
)
def test_copies_and_predictions_change_no_split(folder, log, name, format, make):
    before = load_splits(folder, 0)
    given = {split: eventjax.read(folder / f"{split}.jsonl") for split in ("train", "test")}
    eventjax.write(make(given), folder / name, format)
    assert load_splits(folder, 0) == before
    assert any(name in line and "left out" in line for line in log.messages)


def test_two_versions_of_test_are_refused(folder):
    eventjax.write(guessed(eventjax.read(folder / "test.jsonl")), folder / "test-run7.conll")
    with pytest.raises(UserError, match=r"test\.jsonl and test-run7\.conll .* different triggers"):
        load_splits(folder, 0)


def test_the_log_gives_each_splits_files_and_size(folder, log):
    eventjax.write(corpus([4] * 10, "hail"), folder / "train-b.conll")
    load_splits(folder, 0)
    assert log.messages[-1] == "test: 12 sentences in 3 documents (test.jsonl)"
    assert "train: 144 sentences in 36 documents (train-b.conll, train.jsonl)" in log.messages


def test_only_the_predicted_layer_is_left_out():
    splits = load_splits(mark_predicted(corpus([1] * 10), "entities"), 0)
    assert all(s.triggers and s.entities is None for s in sentences_of(splits.train))


def test_overlap_between_given_splits_is_counted():
    splits = load_splits({"train": corpus([4]), "dev": corpus([2], "a"), "test": corpus([3, 2])}, 0)
    assert count_overlap(splits) == {"test in train": {"sentences": 3, "of": 5}}


def one(**layers):
    return [Document("d", [Sentence(["Hail", "fell"], **layers)])]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([], "no training sentences"),
        (None, "Give a list of Documents"),
        (["word " * 10_000], r"data\[0\] is 'word"),
        ({"tarin": one()}, "has the key 'tarin'"),
        ({"train": one()[0]}, r"data\['train'\] is Document"),
        ([Document("d", [Sentence("Hail fell")])], "tokens is 'Hail fell'"),
        ([Document("d", [], labels="STORM")], "labels is 'STORM'"),
        (one(triggers=[Span(1, 3, "E")]), r"sentence 1, the span \[1, 3\) .* the 2 tokens"),
        (one(triggers=[(0, 1, "E")]), "Give a list of Span"),
        (one(entities=[Span(0, 1)]), "Give it a name"),
        (one(frames=[Frame(2)]), "predicate 2"),
        (one(relations=[Relation(Span(0, 1), Span(-1, 1))]), r"span \[-1, 1\)"),
    ],
)
def test_mistakes_in_documents_get_a_short_message(data, message):
    with pytest.raises(UserError, match=message) as error:
        load_splits(data, 0)
    assert len(str(error.value)) < 200
