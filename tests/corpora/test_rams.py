from eventjax.document import Frame, Sentence, Span

RECORD = {
    "doc_key": "d",
    "sentences": [["Oakby", "slept"], ["The", "mill", "burnt", "down"]],
    "evt_triggers": [[4, 5, [["disaster.fire", 1.0]]]],
    "ent_spans": [[2, 3, [["evt007arg01object", 1.0]]]],
    "gold_evt_links": [[[4, 5], [2, 3], "evt007arg01object"], [[4, 5], [0, 0], "evt007arg02place"]],
}


def test_triggers_and_the_arguments_in_their_sentence(sentences, logged):
    assert sentences([RECORD], "a.jsonlines")[1] == Sentence(
        ["The", "mill", "burnt", "down"],
        triggers=[Span(2, 4, "disaster.fire")],
        frames=[Frame(2, [Span(0, 2, "object")], trigger=0, elsewhere=1)],
    )
    (line,) = logged
    assert "1 of 2 event arguments are left out: 1 outside" in line


def test_damage_is_refused(refusal):
    assert "[4, 5] is no trigger" in refusal([RECORD | {"evt_triggers": [[4, 5]]}])
    assert "[4] is no link" in refusal([RECORD | {"gold_evt_links": [[4]]}])
