import logging
import lzma
import subprocess
import sys
import tarfile

import pytest

from eventjax.corpora import formats, named
from eventjax.corpora.publishers import SPLITS, causal_news, litbank, propbank_ewt, sapienza_events
from eventjax.document import Sentence, Span, sentences_of
from eventjax.downloads import GITHUB_FILES, blob_id, joint_checksum
from eventjax.errors import UserError

SAPIENZA = {
    split: f"{sapienza_events.SAPIENZA}/data/{split}.jsonl".removeprefix(f"{GITHUB_FILES}/")
    for split in SPLITS
}


@pytest.fixture(scope="module")
def upstream(real_data):
    """The publishers' files, by their paths on GitHub."""
    with tarfile.open(real_data / "upstream.tar.xz", "r|xz") as archive:
        return {
            member.name.removeprefix("./"): archive.extractfile(member).read()
            for member in archive
            if member.isfile()
        }


@pytest.fixture
def tiny_corpus(mirror, monkeypatch):
    """Puts three small files in the place of Sapienza's."""
    mirror.files = {path: split.encode() for split, path in SAPIENZA.items()}
    checksum = joint_checksum(map(blob_id, mirror.files.values()))
    monkeypatch.setattr(sapienza_events, "CHECKSUM", checksum)


def test_a_corpus_is_downloaded_once_and_always_credited(mirror, tiny_corpus, caplog, monkeypatch):
    monkeypatch.setattr(named.log, "handlers", [caplog.handler])  # whatever `main` has set up
    monkeypatch.setattr(named.log, "propagate", False)
    with caplog.at_level(logging.INFO, named.log.name):
        folder = named.fetch("sapienza_events")
        assert named.fetch("sapienza_events") == folder
    assert {path.name: path.read_text() for path in folder.iterdir()} == {
        "train.jsonl": "train",
        "dev.jsonl": "dev",
        "test.jsonl": "test",
    }
    assert len(mirror.requests) == 3
    assert caplog.text.count("MAVEN (Wang et al. 2020). Licence: none stated.") == 2


@pytest.mark.parametrize(
    ("setting", "value", "message"),
    [
        ("files", {}, "train.jsonl: the server answered 404"),
        ("files", dict.fromkeys(SAPIENZA.values(), b"<html>"), "does not match its checksum"),
        ("breaks_off", True, "the transfer broke off"),
    ],
)
def test_a_broken_download_leaves_no_corpus_and_the_next_try_tidies_up(
    mirror, tiny_corpus, cached_files, monkeypatch, setting, value, message
):
    with monkeypatch.context() as patch, pytest.raises(UserError, match=message):
        patch.setattr(mirror, setting, value)
        named.fetch("sapienza_events")
    assert not [name for name in cached_files() if name.endswith(".jsonl")]
    assert (named.fetch("sapienza_events") / "dev.jsonl").read_text() == "dev"
    assert cached_files() == ["dev.jsonl", "test.jsonl", "train.jsonl"]


def test_what_a_killed_run_left_is_discarded(tiny_corpus, cached_files, tmp_path):
    partial = tmp_path / "cache" / "corpora" / "sapienza_events.partial"
    partial.mkdir(parents=True)
    (partial / "train.half").touch()
    named.fetch("sapienza_events")
    assert cached_files() == ["dev.jsonl", "test.jsonl", "train.jsonl"]


def test_a_misspelt_name():
    with pytest.raises(UserError, match="Did you mean litbank"):
        named.fetch("LitBnk")


def test_the_list_of_corpora_imports_nothing_heavy():
    script = "import sys, eventjax.corpora.named; print({'requests', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_propbank_takes_its_words_from_the_treebank():
    skeleton = "d  0  0  [WORD]  (V*)\nd  0  1  [WORD]  *\nd  0  2  [WORD]  *\n\n"
    conllu = "# text = ...\n1\tPour\t_\n1.1\telided\t_\n2\tstead\u00adily\t_\n\n"
    assert (
        propbank_ewt.unmask(skeleton, conllu) == "d 0 0 Pour (V*)\nd 0 1 stead *\nd 0 2 ily *\n\n"
    )


def test_litbank_keeps_adjacent_events_apart_and_entities_nested():
    events = '"Old\tO\nTom\tO\nran\tEVENT\nshouting\tEVENT\n\n'
    entities = '"Old\tB-PER\tO\t\nTom\tI-PER\tB-PER\t\nran\tO\tO\t\nshouting\tO\tO\t\n\n'
    assert litbank.join_layers("book", events, entities).sentences == [
        Sentence(
            ['"Old', "Tom", "ran", "shouting"],
            triggers=[Span(2, 3, "EVENT"), Span(3, 4, "EVENT")],
            entities=[Span(0, 2, "PER"), Span(1, 2, "PER")],
        )
    ]


def test_the_real_propbank_equals_the_prepared_one(mirror, upstream, real_data):
    mirror.files = upstream
    folder = named.fetch("propbank_ewt")
    for split in SPLITS:
        prepared = (real_data / "propbank_ewt" / f"{split}.gold_conll.xz").read_bytes()
        assert blob_id((folder / f"{split}.gold_conll").read_bytes()) == blob_id(
            lzma.decompress(prepared)
        )


def test_the_real_litbank_holds_the_prepared_one(mirror, upstream, real_data):
    mirror.files = upstream
    folder = named.fetch("litbank")
    for split, entities in zip(SPLITS, (8260, 1472, 4180), strict=True):
        prepared = formats.read(real_data / "litbank" / f"{split}.jsonl.xz")
        nested = list(sentences_of(formats.read(folder / f"{split}.jsonl")))
        assert sum(len(sentence.entities) for sentence in nested) == entities
        for whole, first_layer in zip(nested, sentences_of(prepared), strict=True):
            assert (whole.tokens, whole.triggers) == (first_layer.tokens, first_layer.triggers)
            assert set(whole.entities) >= set(first_layer.entities)


def test_the_real_causal_news_matches_the_checksum(mirror, real_data):
    published = {n: (real_data / "causal_news" / f"{n}.xz").read_bytes() for n in causal_news.URLS}
    mirror.files = {
        url.removeprefix(f"{GITHUB_FILES}/"): lzma.decompress(published[name])
        for name, url in causal_news.URLS.items()
    }
    folder = named.fetch("causal_news")
    for name, counts in ("train.csv", [3075, 1624, 2257]), ("test.csv", [340, 185, 249]):
        pairs = [len(s.relations) for s in sentences_of(formats.read(folder / name))]
        assert [len(pairs), sum(map(bool, pairs)), sum(pairs)] == counts


def test_the_real_sapienza_files_match_the_checksum(mirror, upstream, real_data, monkeypatch):
    """The publisher's train file is known only by its blob id, so a stand-in answers to that."""
    mirror.files = {**upstream, SAPIENZA["train"]: b"stand-in"}
    known = {b"stand-in": "1115bd79cab38c172f177d80aba240019792694f"}
    monkeypatch.setattr("eventjax.downloads.blob_id", lambda data: known.get(data) or blob_id(data))
    folder = named.fetch("sapienza_events")
    train, dev, test = (
        (real_data / "sapienza_events" / f"{split}.jsonl").read_bytes() for split in SPLITS
    )
    assert (folder / "dev.jsonl").read_bytes() == train + dev
    assert (folder / "test.jsonl").read_bytes() == test


def test_the_real_semeval_equals_the_prepared_one(mirror, upstream, real_data):
    mirror.files = upstream
    folder = named.fetch("semeval2010_task8")
    for name, prepared in [("train.txt", "TRAIN_FILE.TXT"), ("test.txt", "TEST_FILE_FULL.TXT")]:
        expected = (real_data / "semeval2010_task8" / prepared).read_bytes()
        assert blob_id((folder / name).read_bytes()) == blob_id(expected)
