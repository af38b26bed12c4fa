import pytest

from eventjax.document import Frame, Sentence, Span

RECORD = {
    "doc_key": "d",
    "sentences": [["Hi"], ["New", "York", "flooded"]],
    "ner": [[], [[1, 2, "GPE"], [2, 2, "GPE"]]],
}


@pytest.mark.parametrize(
    ("event", "frames"),
    [
        ([3, "F"], None),
        (
            [[3, "F"], [1, 2, "Place"], [0, 0, "Far"]],
            [Frame(2, [Span(0, 2, "Place")], trigger=0, elsewhere=1)],
        ),
        ([[3, 3, "F"]], [Frame(2, trigger=0)]),
    ],
)
def test_ends_are_inclusive_and_offsets_count_the_document(sentences, event, frames):
    triggers, entities = [Span(2, 3, "F")], [Span(0, 2, "GPE"), Span(1, 2, "GPE")]
    assert sentences([RECORD | {"events": [[], [event]]}]) == [
        Sentence(["Hi"], triggers=[], entities=[], frames=frames and []),
        Sentence(["New", "York", "flooded"], None, triggers, entities, frames),
    ]


def test_absent_events_are_unannotated(sentences):
    assert sentences([RECORD])[1].triggers is sentences([RECORD])[1].frames is None


def test_damage_is_refused(refusal):
    assert "outside the 4 tokens" in refusal([RECORD | {"events": [[], [[[4, "F"]]]]}])
    assert 'line 1: ["F", 3] is no span' in refusal([RECORD | {"events": [[], [[["F", 3]]]]}])


def test_eeqa_has_a_sentence_a_line(sentences):
    record = {"sentence": ["Dams", "burst"], "s_start": 7, "ner": [[7, 7, "FAC"]], "relation": []}
    (sentence,) = sentences([record | {"event": [[[8, 8, "F"], [7, 7, "Theme"]]]}])
    assert (sentence.triggers, sentence.entities) == ([Span(1, 2, "F")], [Span(0, 1, "FAC")])
    assert sentence.frames == [Frame(1, [Span(0, 1, "Theme")], trigger=0)]
