"""Finding, saving and remembering: nothing is lost, and nothing is encoded twice."""

import os
import shutil
import subprocess
import sys
from weakref import WeakValueDictionary

import numpy as np
import pytest
from huggingface_hub import constants

from eventjax.errors import UserError
from eventjax.transformer import frozen as module
from eventjax.transformer.frozen import FrozenTransformer
from eventjax.transformer.runner import Transformer
from tests.encoder_fixture import PIECES, random_weights, write_encoder

A, B, C = ("rain", "fell"), ("the", "dam", "burst"), ("floods",)
COMMIT = "5" * 40


@pytest.fixture(autouse=True)
def restart(monkeypatch):
    """Forgets what the process knows, before each test and whenever it is called."""
    monkeypatch.setattr(module, "_CACHES", WeakValueDictionary())
    return module._CACHES.clear


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    """An unreachable hub, whose cache holds some/bert."""
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    repository = tmp_path / "hub" / "models--some--bert"
    snapshot = repository / "snapshots" / COMMIT
    snapshot.mkdir(parents=True)
    for blob in write_encoder(repository / "blobs").iterdir():
        (snapshot / blob.name).symlink_to(f"../../blobs/{blob.name}")
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(COMMIT)
    return snapshot


@pytest.fixture
def encoded(tmp_path, monkeypatch):
    """The sentences that reach a transformer, with an empty cache."""
    seen, call = [], Transformer.__call__
    monkeypatch.setattr(module, "cache_folder", lambda name: tmp_path / "cache" / name)
    monkeypatch.setattr(Transformer, "__call__", lambda t, s: seen.extend(s) or call(t, s))
    return seen


def test_identity_follows_content_and_layers(tiny_encoder, tmp_path):
    local, pinned = (
        FrozenTransformer.open(str(tiny_encoder)),
        FrozenTransformer.open(f"some/bert@{COMMIT}", "4, 3"),
    )
    assert (pinned.name, pinned.revision, pinned.layers) == ("some/bert", COMMIT, "3-4")
    assert FrozenTransformer.open("some/bert").revision == COMMIT
    assert (
        local.fingerprint
        == pinned.fingerprint
        != FrozenTransformer.open("some/bert", "4").fingerprint
    )
    other = FrozenTransformer.open(str(write_encoder(tmp_path / "other", random_weights(1))))
    assert other.revision != local.revision and other.fingerprint != local.fingerprint


def test_a_saved_encoder_moves_and_needs_nothing_else(tmp_path, restart):
    encoder = FrozenTransformer.open(str(write_encoder(tmp_path / "bert")), "1+2")
    vectors = encoder.encode([A, B])
    encoder.save(tmp_path / "run")
    (tmp_path / "bert" / "model.safetensors").write_bytes(b"")  # a hard link would follow
    encoder.save(tmp_path / "run")
    restart()
    loaded = FrozenTransformer.load((tmp_path / "run").rename(tmp_path / "moved"))
    for key in "name", "revision", "layers", "fingerprint", "dim":
        assert getattr(loaded, key) == getattr(encoder, key)
    np.testing.assert_array_equal(loaded.encode([A, B]), vectors)
    with pytest.raises(UserError, match="changed or removed"):
        encoder.save(tmp_path / "again")


def test_the_hubs_files_are_linked(hub, tmp_path):
    FrozenTransformer.open("some/bert").save(tmp_path)
    saved = FrozenTransformer.load(tmp_path).files["model.safetensors"]
    assert saved.samefile(hub / "model.safetensors") and not saved.is_symlink()


def test_a_failed_save_leaves_the_old_encoder(tmp_path, monkeypatch):
    old, run = FrozenTransformer.open("some/bert"), tmp_path / "run"
    new = FrozenTransformer.open(str(write_encoder(tmp_path / "new", random_weights(1))))
    old.save(run)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(shutil, "copyfile", lambda _, target: target.write_text("half") / 0)
        new.save(run)
    assert FrozenTransformer.load(run).fingerprint == old.fingerprint
    new.save(run)
    assert FrozenTransformer.load(run).fingerprint == new.fingerprint
    assert sorted(os.listdir(run / "encoder")) == sorted([new.content, "encoder.json"])


def test_a_damaged_copy_is_refused_and_saving_mends_it(tiny_encoder, tmp_path):
    encoder = FrozenTransformer.open(str(tiny_encoder))
    encoder.save(tmp_path)
    os.truncate(FrozenTransformer.load(tmp_path).files["model.safetensors"], 100)
    with pytest.raises(UserError, match="has 100 bytes"):
        FrozenTransformer.load(tmp_path)
    encoder.save(tmp_path)
    assert FrozenTransformer.load(tmp_path).fingerprint == encoder.fingerprint


def test_opening_and_loading_import_no_jax(tiny_encoder, tmp_path):
    program = """import sys
from eventjax.transformer.frozen import FrozenTransformer
FrozenTransformer.open(sys.argv[1]).save(sys.argv[2])
assert FrozenTransformer.load(sys.argv[2]).dim == 16 and "jax" not in sys.modules"""
    subprocess.run([sys.executable, "-c", program, tiny_encoder, tmp_path], check=True)


def test_repeats_and_subsets_are_not_encoded_again(tiny_encoder, encoded):
    first, second = FrozenTransformer.open(str(tiny_encoder)), FrozenTransformer.open("some/bert")
    vectors = first.encode([A, B, A])
    second.encode([B])[:] = 0  # the result is the caller's own
    np.testing.assert_array_equal(second.encode([A, B, A]), vectors)
    assert encoded == [A, B]
    first.encode([B, C])
    first.encode([A])  # forgotten, or memory would grow with the input
    assert encoded == [A, B, C, A]


def test_prepared_sentences_outlast_the_process(encoded, restart, tmp_path, monkeypatch):
    monkeypatch.setattr(module, "CHUNK_WORDS", 3)
    direct = FrozenTransformer.open("some/bert").encode([B, C, A])
    for _ in range(2):
        restart()
        encoder = FrozenTransformer.open("some/bert")
        for sentences in [B, A, B], [C, A], [B], [()]:
            encoder.prepare(sentences)
        np.testing.assert_allclose(encoder.encode([B, C, A]), direct, rtol=2**-10, atol=1e-5)
        assert encoded == [B, C, A, A, B, C]
    restart()
    for path in (tmp_path / "cache" / "encoded").iterdir():
        os.truncate(path, 10)
    FrozenTransformer.open("some/bert").prepare([A, B])
    FrozenTransformer.open("some/bert", "1").prepare([A, B])
    assert encoded[6:] == [A, B, A, B]


@pytest.mark.parametrize("name", ["no/such-model", "/no/such/folder", "some/bert@other", "x" * 300])
def test_a_missing_model_is_refused(name):
    with pytest.raises(UserError, match="is not a folder, and"):
        FrozenTransformer.open(name)


@pytest.mark.parametrize("layers", ["5", "3-2", "-1", "last", "1,", "1++2", "1-99999999999"])
def test_bad_layers_are_refused(layers):
    with pytest.raises(UserError, match=r"encoder_layers .* 0 \(the embeddings\) to 4"):
        FrozenTransformer.open("some/bert", layers)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"model_type": "roberta"}, "model_type is 'roberta', and only 'bert'"),
        ({"position_embedding_type": "relative_key"}, "relative_key"),
        ({"hidden_size": "16"}, "hidden_size is '16'"),
        ({"num_attention_heads": 3}, "3 heads"),
        ({"intermediate_size": 8}, r"shape \(24, 16\), and the config says \(8, 16\)"),
        ({"num_hidden_layers": 5}, r"has no encoder\.layer\.4"),
    ],
)
def test_an_unsuitable_config_is_refused(tmp_path, config, message):
    with pytest.raises(UserError, match=message):
        FrozenTransformer.open(str(write_encoder(tmp_path, **config))).encode([A])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("config.json", None, "has no config.json"),
        ("model.safetensors", None, "has no model.safetensors"),
        ("vocab.txt", None, "has no tokenizer.json or vocab.txt"),
        ("config.json", "{", "config.json cannot be used"),
        ("model.safetensors", "a pointer of Git LFS", "safetensors cannot be used"),
        ("tokenizer.json", "{}", "tokenizer.json cannot be used"),
        ("vocab.txt", "rain\n", "vocab.txt cannot be used"),
        ("vocab.txt", "\n".join([*PIECES, "fell"]), "more than the model's"),
        ("tokenizer_config.json", '{"tokenizer_class": "BertJapaneseTokenizer"}', "Japanese"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_missing_or_damaged_file_is_refused(tmp_path, name, content, message):
    path = write_encoder(tmp_path) / name
    path.write_text(content) if content else path.unlink()
    with pytest.raises(UserError, match=message):
        FrozenTransformer.open(str(tmp_path)).encode([A])


@pytest.mark.parametrize(
    ("bias", "message"), [(np.full(16, np.nan), "not finite"), (np.ones(16, np.int8), "quantised")]
)
def test_unusable_weights_are_refused(tmp_path, bias, message):
    write_encoder(tmp_path, random_weights() | {"encoder.layer.1.output.dense.bias": bias})
    with pytest.raises(UserError, match=message):
        FrozenTransformer.open(str(tmp_path)).encode([A])
