from eventjax.corpora import formats
from eventjax.document import Document, Sentence, Span


def record(name, tokens, events=(), entities=()):
    return {
        "doc_id": name,
        "tokens": tokens.split(),
        "event_mentions": [
            {"event_type": label, "trigger": {"start": start, "end": end}}
            for start, end, label in events
        ],
        "entity_mentions": [
            {"entity_type": label, "start": start, "end": end} for start, end, label in entities
        ],
    }


def wikievents(*lengths, **layers):
    sentences = [[[["", 0, 0]] * length, ""] for length in lengths]
    return record("w", "a b c d", **layers) | {"sentences": sentences}


def test_sentences_are_grouped_and_second_labels_kept(save):
    shot = record("a", "Ann shot", [(1, 2, "Attack"), (1, 2, "Life:Die")], [(0, 1, "PER")])
    triggers = [Span(1, 2, "Attack"), Span(1, 2, "Life:Die")]
    first = Sentence(["Ann", "shot"], triggers=triggers, entities=[Span(0, 1, "PER")])
    plain = Sentence(["Yes"], triggers=[], entities=[])
    assert formats.read(save([shot, record("b", "Yes"), record("a", "Yes")])) == [
        Document("a", [first, plain]),
        Document("b", [plain]),
    ]


def test_wikievents_sentences_merge_rather_than_cut_a_span(sentences):
    assert sentences([wikievents(1, 2, 1, events=[(1, 2, "E")], entities=[(2, 4, "X")])]) == [
        Sentence(["a"], triggers=[], entities=[]),
        Sentence(["b", "c", "d"], triggers=[Span(0, 1, "E")], entities=[Span(1, 3, "X")]),
    ]


def test_damage_is_refused(refusal):
    assert "line 1: the span E [1, 3)" in refusal([record("a", "a b", [(1, 3, "E")])])
    assert '"sentences" has 3 tokens but "tokens" has 4' in refusal([wikievents(1, 2)])


def test_geneva_gives_its_entities_no_type(sentences):
    event = {"event_type": "F", "trigger": {"start": 1, "end": 2}}
    record = {
        "tokens": ["Dams", "burst"],
        "entity_mentions": [{"id": "m", "start": 0, "end": 1}],
        "event_mentions": [event | {"arguments": [{"entity_id": "m", "role": "Theme"}]}],
    }
    (sentence,) = sentences([record])
    assert sentence.entities == [Span(0, 1, "SPAN")]
    assert sentence.frames[0].arguments == [Span(0, 1, "Theme")]
