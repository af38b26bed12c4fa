"""The vectors, against a plain implementation and against the stored outputs of transformers."""

import json
import random

import ml_dtypes
import numpy as np
import pytest
from scipy.special import erf, softmax

from eventjax.transformer.frozen import FrozenTransformer
from eventjax.transformer.pieces import Tokenizer, _word_piece
from eventjax.transformer.windows import windows
from tests.encoder_fixture import CONFIG, PIECES, random_weights, write_encoder
from tests.peers.cases import ACTIVATIONS, SENTENCES, stored


def plain_pieces(word):
    """Greedy longest matches, for a word of ASCII letters."""
    ids = []
    while word:
        prefix = "##" if ids else ""
        end = max(n for n in range(len(word) + 1) if prefix + word[:n] in PIECES)
        ids.append(PIECES.index(prefix + word[:end]))
        word = word[end:]
    return ids


def standardised(x):
    return (x - x.mean(-1, keepdims=True)) / x.std(-1, keepdims=True)


def plain_states(ids, weights):
    """Every layer's states for one sequence, without [CLS] and [SEP]: [layers + 1, ids, hidden]."""
    w = {name: array.astype(float) for name, array in weights.items()}
    ids = [PIECES.index("[CLS]"), *ids, PIECES.index("[SEP]")]

    def dense(x, name):
        return x @ w[f"{name}.weight"].T + w[f"{name}.bias"]

    def norm(x, name):
        return standardised(x) * w[f"{name}.LayerNorm.weight"] + w[f"{name}.LayerNorm.bias"]

    word, position, kind = (
        w[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
    )
    states = [norm(word[ids] + position[: len(ids)] + kind[0], "embeddings")]
    for at in (f"encoder.layer.{i}" for i in range(CONFIG["num_hidden_layers"])):
        x = states[-1]
        parts = (dense(x, f"{at}.attention.self.{name}") for name in ("query", "key", "value"))
        heads = zip(
            *(np.hsplit(part, CONFIG["num_attention_heads"]) for part in parts), strict=True
        )
        mixed = np.hstack([softmax(q @ k.T / q.shape[1] ** 0.5, axis=1) @ v for q, k, v in heads])
        x = norm(x + dense(mixed, f"{at}.attention.output.dense"), f"{at}.attention.output")
        inner = dense(x, f"{at}.intermediate.dense")
        inner = inner * (1 + erf(inner / 2**0.5)) / 2
        states.append(norm(x + dense(inner, f"{at}.output.dense"), f"{at}.output"))
    return np.array(states)[:, 1:-1]


def pooled(states, counts, groups):
    words = [part.mean(1) for part in np.split(states, np.cumsum(counts)[:-1], axis=1)]
    return np.array([np.hstack([standardised(w[g].mean(0)) for g in groups]) for w in words])


def plain(words, groups=([3, 4],), weights=None):
    pieces = [plain_pieces(word) for word in words]
    states = plain_states(np.concatenate(pieces), weights or random_weights())
    return pooled(states, [len(ids) for ids in pieces], groups)


def assert_rounds_to(vectors, exact):
    """Float16 is off by at most one part in 2,048."""
    assert vectors.dtype == np.float16
    np.testing.assert_allclose(vectors, exact, rtol=2**-11, atol=1e-5)


@pytest.mark.parametrize(
    ("layers", "groups"), [("", [[3, 4]]), ("0", [[0]]), ("0,2+1-3", [[0, 2], [1, 2, 3]])]
)
def test_equals_a_plain_bert(tiny_encoder, layers, groups):
    encoder, words = FrozenTransformer.open(str(tiny_encoder), layers), SENTENCES[0][:-1]
    assert encoder.dim == 16 * len(groups)
    assert_rounds_to(encoder.encode([words]), plain(words, groups))


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_equals_transformers(tmp_path, activation):
    folder, theirs = write_encoder(tmp_path, hidden_act=activation), stored(activation)
    expected = [
        pooled(theirs[f"states{i}"], theirs[f"pieces{i}"], [[3, 4]]) for i in range(len(SENTENCES))
    ]
    assert_rounds_to(FrozenTransformer.open(str(folder)).encode(SENTENCES), np.vstack(expected))


def test_no_sentence_depends_on_its_batch(tiny_encoder):
    rng = random.Random(0)
    vocabulary = ["rain", "flooded", "the", "Dam", "causing"]
    sentences = [rng.choices(vocabulary, k=rng.randint(1, 20)) for _ in range(120)]
    vectors = FrozenTransformer.open(str(tiny_encoder)).encode([[], *sentences, [], sentences[0]])
    assert_rounds_to(vectors, np.vstack([plain(words) for words in [*sentences, sentences[0]]]))


def test_a_long_sentence_is_read_in_overlapping_windows(tiny_encoder):
    words = random.Random(0).choices(["rain", "flood", "the", "dam"], k=100)  # a piece each
    expected = np.vstack([plain(words[:62])[:50], plain(words[38:])[12:]])
    assert_rounds_to(FrozenTransformer.open(str(tiny_encoder)).encode([words]), expected)


@pytest.mark.parametrize("size", [1, 5, 62])
def test_windows_keep_every_piece_once_with_context_on_both_sides(size):
    for end in range(8, 400):
        covers = list(windows(7, end, size))
        assert [piece for window in covers for piece in window.kept] == list(range(7, end))
        for seen, kept in covers:
            assert len(seen) == min(size, end - 7)
            assert 7 <= seen.start <= max(7, kept.start - size // 8)
            assert end >= seen.stop >= min(end, kept.stop + size // 8)


def test_every_word_gets_one_vector(tiny_encoder):
    words = ["", "\u200b", "\x00", "\ud800", "two words", "a," * 2000, "x" * 50_000, "[PAD]"]
    encoder = FrozenTransformer.open(str(tiny_encoder))
    vectors = encoder.encode([words]).astype(float)
    assert vectors.shape == (len(words), 16)
    np.testing.assert_allclose(vectors, standardised(vectors), atol=2e-3)
    assert encoder.encode([]).shape == encoder.encode([[]]).shape == (0, 16)


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16])
def test_reads_other_names_and_precisions(tmp_path, dtype):
    weights = {name: array.astype(dtype) for name, array in random_weights().items()}
    renamed = {
        "bert." + name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"): array
        for name, array in weights.items()
    }
    write_encoder(tmp_path, renamed | {"cls.predictions.bias": np.zeros(3)})
    vectors = FrozenTransformer.open(str(tmp_path)).encode([["rain", "fell"]])
    assert_rounds_to(vectors, plain(["rain", "fell"], weights=weights))


def test_layers_above_the_last_one_used_are_not_read(tmp_path):
    weights = {name: array for name, array in random_weights().items() if ".3." not in name}
    encoder = FrozenTransformer.open(str(write_encoder(tmp_path, weights)), "3")
    assert_rounds_to(encoder.encode([["rain"]]), plain(["rain"], [[3]]))


def split(folder, *words):
    pieces = Tokenizer(FrozenTransformer.open(str(folder)).files, len(PIECES)).split(words)
    return [" ".join(PIECES[i] for i in ids) for ids in pieces]


def test_a_tokenizer_file_neither_pads_nor_cuts_nor_obeys_the_text(tmp_path):
    flags = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized"], False)
    padding = {"pad_id": 0, "pad_type_id": 0, "pad_token": "[PAD]", "direction": "Right"}
    spec = _word_piece(PIECES) | {
        "added_tokens": [{"id": 3, "content": "[SEP]", "special": True, **flags}],
        "truncation": {"max_length": 3, "strategy": "LongestFirst", "stride": 0},
        "padding": {"strategy": {"Fixed": 8}, "pad_to_multiple_of": None, **padding},
    }
    (write_encoder(tmp_path) / "vocab.txt").unlink()
    (tmp_path / "tokenizer.json").write_text(json.dumps(spec))
    assert split(tmp_path, "[SEP]", "flooded") == ["[ S ##E ##P ]", "flood ##ed"]


def test_case_follows_the_options_or_else_the_vocabulary(tmp_path):
    options = write_encoder(tmp_path) / "tokenizer_config.json"
    options.write_text('{"do_lower_case": true}')
    assert split(tmp_path, "Thé") == ["the"]
    options.unlink()
    assert split(tmp_path, "The") == ["The"]
    uncased = [piece if piece.startswith("[") else piece.lower() for piece in PIECES]
    assert _word_piece(uncased)["normalizer"]["lowercase"]
