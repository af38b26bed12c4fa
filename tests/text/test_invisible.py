import random

import pytest

import eventjax
from eventjax.features.word_vectors import word_form
from eventjax.text.invisible import visible
from eventjax.text.standoff import from_text

UNSEEN = "\u200b\u200c\u200d\u200e\u200f\u202a\u202c\u2060\u2066\ufeff\xad\ufe0f"
TEXT = 'Dr. Rao didn\'t flee the U.S. town.\n\nRebels attacked it on Monday! "Run," he said.'


def sprinkled(text, seed):
    rng = random.Random(seed)
    return "".join("".join(rng.choices(UNSEEN, k=rng.choice([0, 0, 1, 2]))) + c for c in text + " ")


def test_invisible_characters_change_no_token_or_sentence_and_offsets_hold():
    expected = [s.tokens for s in from_text(TEXT, "d").sentences]
    for seed in range(200):
        text = sprinkled(TEXT, seed)
        sentences = from_text(text, "d").sentences
        assert [list(map(word_form, s.tokens)) for s in sentences] == expected
        assert all(s.tokens == [text[a:b] for a, b in s.offsets] for s in sentences)


@pytest.mark.parametrize(
    "word",
    [
        "می\u200cرود",
        "क्\u200dष",
        "র\u200d্যাব",
        "👩🏽\u200d🚒",
        "\u2764\ufe0f\u200d🔥",
        "\u26a0\ufe0f",
    ],
)
def test_joiners_that_are_spelling_stay(word):
    assert visible(word) == word
    assert from_text(f"\u200e{word}\u200f", "d").sentences[0].tokens == [word]


def test_a_zero_width_space_divides_words_in_a_script_without_spaces():
    assert from_text("ฝน\u200bตก", "d").sentences[0].tokens == ["ฝน", "ตก"]


def test_invisible_characters_change_no_prediction(roles):
    def found(item):
        return [
            (visible(s.tokens[f.predicate]), a.label, a.score, " ".join(words).split())
            for s in model.predict([item])[0].sentences
            for f in s.frames
            for a in f.arguments
            for words in [map(visible, s.tokens[a.start : a.end])]
        ]

    model, tokens = eventjax.load(roles), ["Rebels", "attacked", "the", "town", "on", "Monday", "."]
    assert found(sprinkled(TEXT, 0)) == found(TEXT) != []
    hidden = ["\u200e", "Reb\xadels", "\u200b", "at\u200btacked", *tokens[2:], "\ufeff"]
    assert found(hidden) == found(tokens) != []
    assert found(["\u200b"]) == []
    assert model.predict([hidden])[0].sentences[0].tokens == hidden
