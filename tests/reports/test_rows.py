import csv
import io
import tracemalloc
from dataclasses import replace

import pytest

import eventjax
from eventjax.document import Document, Frame, Relation, Sentence, Span
from eventjax.main import main
from eventjax.reports.roles import with_plain_words
from eventjax.reports.rows import COLUMNS, write_table
from eventjax.text.standoff import from_text


def rows(words, **layers):
    """The filled cells, less those that place the sentence."""
    found = eventjax.rows(Document("d", [Sentence(words.split(), **layers)]))
    assert len({tuple(row) for row in found}) <= 1
    return [{k: v for k, v in list(row.items())[3:] if v is not None} for row in found]


def test_words_and_offsets_are_those_of_the_text():
    text = "It was calm.\n\nHeavy  rain, they said, caused flash-floods."
    document = from_text(text, "d", [(51, 57, "FLOOD")])
    sentence = document.sentences[1]
    sentence.frames = [Frame(sentence.triggers[0].start, [Span(0, 2, "ARGM-CAU")])]
    sentence.relations = [Relation(Span(0, 2), sentence.triggers[0], "Cause-Effect", 0.123456)]
    event, pair = eventjax.rows([document])
    assert (event["sentence_number"], event["sentence"]) == (2, text[14:])
    assert (event["words"], event["ARGM-CAU (why)"]) == ("floods", "Heavy  rain")
    assert (pair["cause"], pair["effect"], pair["score"]) == ("Heavy  rain", "floods", 0.1235)
    for row in event, pair:
        assert text[row["start"] : row["end"]] == row["words"]
    for end in "cause", "effect":
        assert text[pair[f"{end}_start"] : pair[f"{end}_end"]] == pair[end]


def test_a_row_for_each_event():
    triggers = [Span(1, 2, "DIE", 0.9), Span(1, 2, "HIT"), Span(3, 4, "RUN")]
    frames = [
        Frame(1, [Span(0, 1, "Shooter")], trigger=1),
        Frame(1, [Span(2, 3, "Target")], trigger=1),
        Frame(1, [Span(2, 3, "Dead")], trigger=0),
        Frame(4, [Span(4, 5, "V")], score=0.8),
    ]
    found = rows("He shot her fleeing is", triggers=triggers, frames=frames)
    shot = {"kind": "event", "words": "shot", "token_number": 2}
    assert found == [
        shot | {"type": "DIE", "score": 0.9, "Dead": "her"},
        shot | {"type": "HIT", "Shooter": "He"},
        shot | {"type": "HIT", "Target": "her"},
        {"kind": "event", "type": "RUN", "words": "fleeing", "token_number": 4},
    ]
    unnamed = [replace(frame, trigger=None) for frame in frames]
    found = rows("He shot her fleeing is", triggers=triggers[1:2], frames=unnamed)
    assert [row["type"] for row in found] == ["HIT"] * 3


def test_roles_that_repeat_continue_or_refer():
    labels = ["A1", "R-A1", "R-A0", "V", "C-V", "C-A1", "Drug", "Drug", "type"]
    frame = Frame(3, [Span(i, i + 1, label) for i, label in enumerate(labels)], score=0.5)
    assert rows("a b c d e f g h i", frames=[frame]) == [
        {"kind": "predicate", "words": "d … e", "token_number": 4, "score": 0.5}
        | {"A0 (who)": "c", "A1 (what)": "a … f", "Drug": "g | h", "type (role)": "i"}
    ]


def test_attributes_entities_and_other_pairs():
    trigger = Span(1, 2, "Bind", attributes={"Negation": True, "Tense": "Past", "Hedge": False})
    theme = Span(0, 1, "Theme", attributes={"Speculation": True})
    event, pair, entity = rows(
        "p53 bound",
        triggers=[trigger],
        frames=[Frame(1, [theme], sense="bind.01", elsewhere=2)],
        entities=[Span(0, 1, "Gene")],
        relations=[Relation(Span(1, 2), Span(0, 1), label) for label in ("Other", "Of", "")],
    )
    assert event["attributes"] == "Negation | Tense=Past | Theme: Speculation"
    assert (event["sense"], event["arguments_elsewhere"]) == ("bind.01", 2)
    assert (pair["words"], pair["head"], pair["tail"]) == ("p53 bound", "bound", "p53")
    assert entity == {"kind": "entity", "type": "Gene", "words": "p53", "token_number": 1}


def test_each_labelled_document_has_one_row():
    documents = [
        replace(from_text("Hail fell.", "a"), labels=labels, label_scores={"X": 0.75, "Y": 0.5})
        for labels in (["X", "Y"], [])
    ]
    names = "words", "type", "score", "P(X)", "P(Y)"
    assert [[row[name] for name in names] for row in eventjax.rows(documents)] == [
        ["Hail fell.", "X | Y", 0.5, 0.75, 0.5],
        ["Hail fell.", None, None, 0.75, 0.5],
    ]


@pytest.mark.parametrize(
    "told", ["ARG0 (who)", "AM-TMP (when)", "C-A1 (what, continued)", "Place (where)", "Drug", "1"]
)
def test_plain_words(told):
    assert with_plain_words(told.split()[0]) == told


def test_the_file_is_the_rows(sample, tmp_path):
    eventjax.write(sample.test, tmp_path / "in.jsonl")
    assert main(["convert", str(tmp_path / "in.jsonl"), "--output", str(tmp_path / "a.CSV")]) == 0
    with open(tmp_path / "a.CSV", encoding="utf-8-sig", newline="") as stream:
        written = [{k: v.lstrip("'") for k, v in row.items()} for row in csv.DictReader(stream)]
    expected = eventjax.rows(sample.test)
    assert len(written) > 20
    assert written == [{k: str(v or "").lstrip("'") for k, v in row.items()} for row in expected]


def test_an_empty_table_has_its_header():
    write_table([Document("d", [Sentence([], triggers=[])])], stream := io.StringIO())
    assert stream.getvalue() == f"\ufeff{','.join(COLUMNS)}\r\n"


def test_memory_does_not_grow_and_the_last_row_adds_a_column(tmp_path):
    def peak(count):
        frames = ([Frame(0, [Span(1, 2, "Z" if n == count - 1 else "Y")])] for n in range(count))
        documents = (Document("d", [Sentence(["a", "b"], frames=each)]) for each in frames)
        with open(tmp_path / "a.csv", "w", encoding="utf-8", newline="") as stream:
            tracemalloc.start()
            write_table(documents, stream)
            size = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
        return size

    assert peak(3000) < 1.5 * peak(500)
    lines = (tmp_path / "a.csv").read_text("utf-8").splitlines()
    assert [lines[i][-4:] for i in (0, 1, -1)] == [",Y,Z", ",,b,", ",,,b"]
