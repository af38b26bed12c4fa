from eventjax.document import Sentence, Span

RECORD = {"id": "m", "content": [{"tokens": ["Hi"]}, {"tokens": ["Dams", "gave", "way"]}]}


def annotated(sentence, offset):
    mention = {"sent_id": sentence, "offset": offset}
    return [RECORD | {"events": [{"type": name, "mention": [mention]} for name in "AB"]}]


def test_mentions_become_triggers(sentences):
    assert sentences(annotated(1, [1, 3])) == [
        Sentence(["Hi"], triggers=[]),
        Sentence(["Dams", "gave", "way"], triggers=[Span(1, 3, "A"), Span(1, 3, "B")]),
    ]


def test_the_test_set_is_unannotated(sentences):
    assert sentences([RECORD | {"candidates": []}])[0] == Sentence(["Hi"])


def test_damage_is_refused(refusal):
    assert 'line 1: "sent_id" is -1' in refusal(annotated(-1, [1, 3]))
    assert 'line 1: "offset" is [1, 3]' in refusal(annotated(0, [1, 3]))


def test_maven_ere_lists_its_tokens_by_sentence(sentences):
    event = {"type": "F", "mention": [{"sent_id": 1, "offset": [1, 2]}]}
    record = {"tokens": [["Hi"], ["Dams", "burst"]], "TIMEX": [], "events": [event]}
    assert [s.triggers for s in sentences([record])] == [[], [Span(1, 2, "F")]]
