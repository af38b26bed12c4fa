import socket
import sys

import pytest

from eventjax.corpora import tfds
from eventjax.corpora.splits import load_splits
from eventjax.document import Span
from eventjax.errors import UserError

library = pytest.importorskip("tensorflow_datasets")

EXAMPLES = {
    "train": [
        {"tokens": ["Flash", "floods", "hit"], "tags": [1, 2, 0], "pos": ["ADJ", "NOUN", "VERB"]},
        {"tokens": ["बाढ़"], "tags": [1], "pos": ["NOUN"]},
        {"tokens": [], "tags": [], "pos": []},
    ],
    "validation": [{"tokens": ["Dry", "days"], "tags": [0, 0], "pos": ["ADJ", "NOUN"]}],
    "test": [{"tokens": ["Rain"], "tags": [-1], "pos": ["NOUN"]}],
}


class TinyFloods(library.core.GeneratorBasedBuilder):
    VERSION = library.core.Version("1.0.0")

    def _info(self):
        features = library.features
        fields = {
            "tokens": features.Text(),
            "tags": features.ClassLabel(names=["O", "B-FLOOD", "I-FLOOD"]),
            "pos": features.Text(),
        }
        lists = {name: features.Sequence(feature) for name, feature in fields.items()}
        return library.core.DatasetInfo(builder=self, features=features.FeaturesDict(lists))

    def _split_generators(self, downloads):
        return {split: self._generate_examples(split) for split in EXAMPLES}

    def _generate_examples(self, split):
        yield from enumerate(EXAMPLES[split])


@pytest.fixture(autouse=True)
def offline(tmp_path, monkeypatch):
    monkeypatch.setenv("EVENTJAX_CACHE", str(tmp_path))
    monkeypatch.delenv("TFDS_DATA_DIR", raising=False)
    for owner, name in [(socket, "getaddrinfo"), (socket.socket, "connect")]:
        monkeypatch.setattr(owner, name, lambda *_, **__: pytest.fail("reached for the network"))
    monkeypatch.setattr(
        "tensorflow_datasets.core.community.community_register",
        lambda: pytest.fail("reached for the community's buckets"),
    )


def triggers(documents):
    return {" ".join(s.tokens): s.triggers for document in documents for s in document.sentences}


def test_tags_become_triggers_without_tensorflow(capsys):
    splits = tfds.load("tiny_floods")
    assert {name: triggers(documents) for name, documents in splits.items()} == {
        "train": {"Flash floods hit": [Span(0, 2, "FLOOD")], "बाढ़": [Span(0, 1, "FLOOD")]},
        "validation": {"Dry days": []},
        "test": {"Rain": None},
    }
    assert tfds.load("tiny_floods:1.0.0") == splits
    assert capsys.readouterr().out == ""
    assert "tensorflow" not in sys.modules


def test_a_config_can_name_it():
    assert triggers(load_splits("tfds:tiny_floods", seed=0).dev) == {"Dry days": []}


def test_another_field_as_the_tags(monkeypatch):
    for split in ("train", "validation"):
        monkeypatch.setitem(EXAMPLES, split, EXAMPLES["test"])
    assert triggers(tfds.load("tiny_floods", "pos")["test"]) == {"Rain": [Span(0, 1, "NOUN")]}
    with pytest.raises(UserError, match=r"no list named poss\. Did you mean pos"):
        tfds.load("tiny_floods", "poss")


def test_a_field_that_is_not_tags_is_refused():
    with pytest.raises(UserError, match="'ADJ', 'NOUN', 'VERB' are not tags"):
        tfds.load("tiny_floods", "pos")


def test_tokens_and_tags_of_unequal_length(monkeypatch):
    monkeypatch.setitem(EXAMPLES, "test", [{"tokens": ["Rain"], "tags": [0, 0], "pos": []}])
    with pytest.raises(UserError, match="test example 1: 1 tokens have 2 tags"):
        tfds.load("tiny_floods")


def test_a_failed_download_gives_one_message_and_no_bad_cache(monkeypatch):
    def fail(*_):
        raise ConnectionError("no route")

    with monkeypatch.context() as patch, pytest.raises(UserError, match=r"prepare .*no route"):
        patch.setattr(TinyFloods, "_split_generators", fail)
        tfds.load("tiny_floods")
    assert len(tfds.load("tiny_floods")["train"]) == 2


def test_an_unknown_name():
    with pytest.raises(UserError, match="tfds:tiny_flood is neither in"):
        tfds.load("tiny_flood")


@pytest.mark.parametrize("name", ["", "someone:floods", "tiny_floods/data_dir=elsewhere"])
def test_only_plain_names_reach_the_library(monkeypatch, name):
    monkeypatch.setitem(sys.modules, "tensorflow_datasets", None)
    with pytest.raises(UserError, match="Write tfds:NAME"):
        tfds.load(name)


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "tensorflow_datasets", None)
    with pytest.raises(UserError, match=r"eventjax\[tfds\]"):
        tfds.load("tiny_floods")
