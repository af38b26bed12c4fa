import csv
import io

import pytest

from eventjax.text.standoff import from_text

TEXT = "Flood-hit towns ' roads shut , so buses stopped ."
PAIRS = [
    "<ARG0>Flood</ARG0>-hit <ARG1>towns ' roads shut</ARG1> , so buses stopped .",
    "<ARG0>Flood-hit towns ' roads shut</ARG0> , <ARG1><SIG0>so</SIG0> buses stopped</ARG1> .",
]


def table(pairs, **dialect):
    stream = io.StringIO()
    rows = [["a", TEXT, pairs, 2], ["b", "Nothing happened . Really .", [], 0]]
    csv.writer(stream, **dialect).writerows(
        [["index", "text", "causal_text_w_pairs", "num_rs"], *rows]
    )
    return stream.getvalue()


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_row_is_a_sentence_with_its_pairs(sentences, logged, delimiter):
    causal, plain = sentences("\ufeff" + table(PAIRS, delimiter=delimiter), "news.csv")
    assert causal.tokens == from_text(TEXT, "raw").sentences[0].tokens
    assert [
        (r.label, r.head.start, r.head.end, r.tail.start, r.tail.end) for r in causal.relations
    ] == [
        ("Cause-Effect", 0, 1, 3, 7),
        ("Cause-Effect", 0, 7, 8, 11),
    ]
    assert plain.relations == []
    assert logged[0].endswith("left unread: signals in <SIG> tags (1).")


@pytest.mark.parametrize(
    ("pairs", "message"),
    [
        ("none", "is not a list"),
        ([PAIRS[0].replace("buses", "trams")], "is not the row's text"),
        ([PAIRS[0].replace("</ARG1>", "")], "does not have one <ARG1>"),
        ([PAIRS[0].replace("Flood</ARG0>", "</ARG0>Flood")], "does not have one <ARG0>"),
    ],
)
def test_damage_is_refused_with_its_line(refusal, pairs, message):
    said = refusal(table(pairs), "news.csv")
    assert said.startswith("news.csv, line 2: ") and message in said
