import json

import pytest

from eventjax.corpora import formats
from eventjax.document import Document, Frame, Relation, Sentence, Span

RECORD = {
    "id": "d1",
    "text": "Rain caused बाढ़",
    "labels": ["FLOOD"],
    "sentences": [
        {
            "tokens": ["Rain", "caused", "बाढ़"],
            "offsets": [[0, 4], [5, 11], [12, 15]],
            "triggers": [{"start": 2, "end": 3, "label": "F", "score": 0.5, "chars": [12, 14]}],
            "entities": [],
            "frames": [{"predicate": 1, "arguments": [{"start": 0, "end": 1, "label": "A0"}]}],
            "relations": [
                {"head": {"start": 0, "end": 1}, "tail": {"start": 2, "end": 3}, "label": "Cause"}
            ],
        },
        {"tokens": [""]},
    ],
}
SENTENCE = Sentence(
    ["Rain", "caused", "बाढ़"],
    [(0, 4), (5, 11), (12, 15)],
    triggers=[Span(2, 3, "F", 0.5, (12, 14))],
    entities=[],
    frames=[Frame(1, [Span(0, 1, "A0")])],
    relations=[Relation(Span(0, 1), Span(2, 3), "Cause")],
)
DOCUMENT = Document("d1", [SENTENCE, Sentence([""])], "Rain caused बाढ़", ["FLOOD"])
LINE = json.dumps(RECORD, ensure_ascii=False) + "\n"


def test_reading_and_writing_every_layer(save, capsys):
    assert formats.read(save(LINE)) == [DOCUMENT]
    formats.write([DOCUMENT], None)
    assert capsys.readouterr().out == LINE


def test_an_indented_array_reads_the_same(save):
    assert formats.read(save(json.dumps([RECORD, RECORD], indent=2))) == [DOCUMENT, DOCUMENT]


def test_whole_numbers_may_have_a_point(save):
    assert formats.read(save(LINE.replace('"start": 2', '"start": 2.0'))) == [DOCUMENT]


def test_text_alone_is_tokenised_and_named_after_its_line(save):
    (document,) = formats.read(save('\n{"text": "Dams burst.", "source": "wire"}'))
    assert document.id == "data-2"
    assert document.sentences == [Sentence(["Dams", "burst", "."], [(0, 4), (5, 10), (10, 11)])]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"end": 3, "label": "F"', '"end": 4, "label": "F"', "sentence 1, the span F [2, 4)"),
        ('"start": 2', '"start": "2"', '"start" is "2". Make it a whole number'),
        ('"start": 2', '"start": true', '"start" is true'),
        ('"label": "F", ', "", '"label" is missing'),
        ('"label": "F"', '"label": ""', '"label" is empty'),
        ('"predicate": 1', '"predicate": -1', "predicate -1 lies outside the 3 tokens"),
        ("0.5", "NaN", '"score" is NaN'),
        ("[0, 4], ", "", "3 tokens have 2 offsets"),
        ("[12, 15]", "[12, 99]", "an offset is [12, 99]"),
        ('"text"', '"body"', '"text" that is missing'),
        ('[""]', "[7]", 'sentence 2, an item of "tokens" is 7'),
        ('["FLOOD"]', '"FLOOD"', '"labels" is "FLOOD". Make it a list'),
        ('"triggers"', '"Trigger"', 'Did you mean "triggers"?'),
        ('"sentences"', '"sentence"', 'Did you mean "sentences"?'),
        ('"d1"', '"\\ud83d"', "half of a surrogate pair"),
        ("}]}\n", "\n", "this is not JSON"),
        ('"d1"', "[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_record_is_refused_with_its_line(refusal, old, new, message):
    found = refusal(LINE + "\n" + LINE.replace(old, new) + LINE)
    assert found.startswith("data.txt, line 3: ")
    assert message in found


@pytest.mark.parametrize("first", ["Floods\n", LINE[:50] + "\n", "7\n"])
def test_a_bad_first_line_does_not_make_the_file_prose(refusal, first):
    assert refusal(first + LINE).startswith("data.txt, line 1: ")


def event_record(trigger=None, frame=None, **document):
    sentence = {
        "tokens": ["No", "dam", "burst"],
        "triggers": [{"start": 2, "end": 3, "label": "Burst", **(trigger or {})}],
        "frames": [{"predicate": 2, "arguments": [], **(frame or {})}],
    }
    return {"id": "d", **document, "sentences": [sentence]}


@pytest.mark.parametrize(
    "record",
    [
        event_record(),
        event_record(
            {"attributes": {"Negation": True, "Tense": "Past"}},
            {"trigger": 0, "sense": "burst.01", "elsewhere": 2},
            labels=["FLOOD"],
            label_scores={"FLOOD": 0.75, "FIRE": 0.0},
        ),
    ],
)
def test_the_fields_of_events_are_written_as_read(save, logged, tmp_path, record):
    formats.write(formats.read(save([record])), tmp_path / "copy.jsonl")
    assert json.loads((tmp_path / "copy.jsonl").read_text()) == record
    assert not logged


def test_attributes_may_be_a_list_of_names(sentences):
    (sentence,) = sentences([event_record({"attributes": ["Negation"]})])
    assert sentence.triggers[0].attributes == {"Negation": True}


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (event_record({"attributes": "Negation"}), '"attributes" is "Negation". Write it like'),
        (event_record({"attributes": {"Level": 2}}), '"attributes" is {"Level": 2}'),
        (event_record(frame={"trigger": 1}), '"trigger" is 1, but there are 1 "triggers"'),
        (event_record(frame={"trigger": -1}), '"trigger" is -1'),
        (event_record(frame={"trigger": 0, "predicate": 1}), "does not hold predicate 1"),
        (event_record(frame={"elsewhere": -2}), '"elsewhere" is -2'),
        (event_record(label_scores={"FIRE": 80}), 'the score of "FIRE" is 80'),
        ({"sentences": [{"tokens": ["a"], "trigger": []}]}, 'Did you mean "triggers"?'),
    ],
)
def test_bad_fields_of_events_are_refused(refusal, record, message):
    assert message in refusal([record])
