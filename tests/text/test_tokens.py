import json
import random
import time
from functools import partial

import pytest
import regex

from eventjax.text.tokens import token_offsets


def tokens(text):
    return [text[start:end] for start, end in token_offsets(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Rain caused floods.", "Rain caused floods ."),
        ("I don't, can't, cannot; WON'T", "I do n't , ca n't , can not ; WO N'T"),
        ("The dam\u2019s wall isn\u2019t", "The dam \u2019s wall is n\u2019t"),
        ("O'Neill shouldn't've left the boys' den", "O'Neill should n't 've left the boys ' den"),
        ("flood-hit re-entry and/or E-mail", "flood - hit re-entry and / or E-mail"),
        ("VEGF-E-induced anti-angiogenic", "VEGF - E - induced anti - angiogenic"),
        ("$1,200.50 (5%) at 7:30, 9/11, p<.05.", "$ 1,200.50 ( 5 % ) at 7:30 , 9/11 , p < .05 ."),
        ("Mr. J. Li of the U.S. Army, e.g., No. 5", "Mr. J. Li of the U.S. Army , e.g. , No. 5"),
        ("J.\nLi, Fig.\n2; J.\r\nLi, Fig.\r\n2", "J. Li , Fig. 2 ; J. Li , Fig. 2"),
        ("He said no. Wait... what?! -- ``Go''", "He said no . Wait ... what ?! -- `` Go ''"),
        ("(http://a.org/b-c?d=1), a.b@c.org.", "( http://a.org/b-c?d=1 ) , a.b@c.org ."),
        ("AT&T, AT&amp;T &amp; fell.Dams", "AT&T , AT&amp;T &amp; fell . Dams"),
        ("बाढ़ से लोगों की मृत्यु हुई। डॉ. सिंह॥", "बाढ़ से लोगों की मृत्यु हुई । डॉ. सिंह ॥"),
        ("क्\u200dष cafe\u0301, basic\xadally", "क्\u200dष cafe\u0301 , basic\xadally"),
        ("🇮🇳🇳🇵👍🏽👩\u200d🚒", "🇮🇳 🇳🇵 👍🏽 👩\u200d🚒"),
        (" \t\r\n\xa0\u2028\x1c", ""),
    ],
)
def test_splits(text, expected):
    assert tokens(text) == expected.split()


def test_offsets_index_the_text_as_given():
    text = "Dam\u200c burst \u2764\ufe0f then\nfloods came"
    assert token_offsets(text) == [(0, 4), (5, 10), (11, 13), (14, 18), (19, 25), (26, 30)]


def test_every_visible_character_is_in_one_token():
    shown = partial(regex.sub, r"\p{Default_Ignorable_Code_Point}", "")
    rng = random.Random(0)
    pieces = [*"aZ9 \n.,'-@&_/:।ि\u200d\u0301\ufeff\x00\x1f", "n't", "re-", "Mr", "www.", "can"]
    for _ in range(2000):
        pieces[0] = chr(rng.randrange(0x3100))
        text = "".join(rng.choices(pieces, k=20))
        found = tokens(text)
        assert all(found)
        assert shown("".join(found)) == shown("".join(text.split()))


def test_a_long_word_is_one_token():
    assert token_offsets("a" * 50_000 + ".") == [(0, 50_000), (50_000, 50_001)]


@pytest.mark.parametrize("unit", ["a-", "a.", "A.", "a@", "a'", "1,", "www.,,,,", "🇮", " ", "ि"])
def test_repetition_does_not_slow_it(unit):
    start = time.process_time()
    token_offsets(unit * 30_000)
    assert time.process_time() - start < 2  # quadratic time would take minutes


def test_agrees_with_a_real_corpus(real_data):
    lines = (real_data / "sapienza_events" / "dev.jsonl").read_text().splitlines()
    words = [word for line in lines for word in json.loads(line)["tokens"]]
    assert sum(tokens(f"{word} ") == [word] for word in words) > 0.985 * len(words)
