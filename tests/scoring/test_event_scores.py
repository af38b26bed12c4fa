"""Scores of events, attributes and causes on spans that nest and overlap, against plain oracles."""

import random
from dataclasses import replace
from itertools import permutations

import pytest

from eventjax.document import Document, Frame, Relation, Sentence, Span, mark_predicted
from eventjax.reports.tables import print_scores
from eventjax.scoring.calibration import outcomes
from eventjax.scoring.documents import score
from eventjax.scoring.events import score_events

WORDS = list("abcd")


def documents(*sentences):
    return [Document("d", list(sentences))]


def drawn(seed, size=60):
    rng = random.Random(seed)

    def span(labels, **more):
        start = rng.randrange(2)
        return Span(start, start + rng.randint(1, 2), rng.choice(labels), **more)

    def sentence():
        marks = [None, {"Negation": True}, {"Negation": False}, {"Tense": "Past"}, {"Tense": "Now"}]
        spans = dict.fromkeys(
            (s.start, s.end, s.label) for s in map(span, ["XY"] * rng.randrange(4))
        )
        triggers = [Span(*fields, attributes=rng.choice(marks)) for fields in spans]
        frames = [
            Frame(t.start, list(dict.fromkeys(span("AB", score=0.5) for _ in range(3))), trigger=i)
            for i, t in enumerate(triggers)
            for _ in range(rng.choice([1, 1, 2]))
        ]
        relations = [Relation(span([""]), span([""]), "Cause") for _ in range(rng.randrange(3))]
        return Sentence(WORDS, triggers=triggers, frames=frames, relations=relations)

    return documents(*(sentence() for _ in range(size)))


def rates(items, gold, predicted):
    expected, found = (
        {(i, item) for i, s in enumerate(side[0].sentences) for item in items(s)}
        for side in (gold, predicted)
    )
    right = len(expected & found)
    assert 0 < right < len(expected)
    return pytest.approx(
        [right / len(found), right / len(expected), 2 * right / (len(expected) + len(found))]
    )


def figures(row):
    return [row["precision"], row["recall"], row["f1"]]


def arguments(key):
    return lambda s: [key(s.triggers[f.trigger], a) for f in s.frames for a in f.arguments]


ORACLES = {
    "trigger_identification": lambda s: [(t.start, t.end) for t in s.triggers],
    "trigger_classification": lambda s: [(t.start, t.end, t.label) for t in s.triggers],
    "argument_identification": arguments(lambda t, a: (t.label, a.start, a.end)),
    "argument_classification": arguments(lambda t, a: (t.label, a)),
    "argument_identification_attached": arguments(
        lambda t, a: (t.start, t.end, t.label, a.start, a.end)
    ),
    "argument_classification_attached": arguments(lambda t, a: (t.start, t.end, t.label, a)),
}


@pytest.mark.parametrize("name", ORACLES)
def test_event_scores_compare_sets(name):
    gold, predicted = drawn(0), drawn(1)
    assert figures(score_events(gold, predicted)[name]) == rates(ORACLES[name], gold, predicted)


def test_attributes_are_scored_apart_from_their_spans():
    gold, predicted = drawn(0, 200), drawn(1, 200)
    result = score(gold, predicted)["triggers"]
    assert figures(result) == rates(ORACLES["trigger_classification"], gold, predicted)
    for name in "Negation", "Tense":

        def marked(s, name=name):
            return [
                (t.start, t.end, t.label, v)
                for t in s.triggers
                if (v := (t.attributes or {}).get(name))
            ]

        assert figures(result["attributes"][name]) == rates(marked, gold, predicted)


def test_relations_are_also_scored_by_sentence_and_by_span():
    gold, predicted = drawn(0), drawn(1)
    result = score(gold, predicted)["relations"]

    def ends(s):
        return [(side, getattr(r, side)) for r in s.relations for side in ("head", "tail")]

    assert result["span_f1"] == pytest.approx(rates(ends, gold, predicted).expected[2])
    holds = rates(lambda s: [1] if s.relations else [], gold, predicted)
    assert result["sentence_f1"] == pytest.approx(holds.expected[2])


def test_frames_of_one_predicate_get_their_best_matching():
    gold, predicted = (
        documents(*(replace(s, triggers=None) for s in drawn(seed)[0].sentences)) for seed in (0, 1)
    )
    best = 0
    for sides in zip(gold[0].sentences, predicted[0].sentences, strict=True):
        for word in range(2):
            own = ([set(f.arguments) for f in s.frames if f.predicate == word] for s in sides)
            few, many = sorted(own, key=len)
            best += max(
                sum(len(a & b) for a, b in zip(few, order, strict=True))
                for order in permutations(many, len(few))
            )
    assert score(gold, predicted)["frames"]["tp"] == best > 0
    assert sum(outcomes(gold, predicted, "frames").right) == best


def two_events(*words, **more):
    frames = [Frame(0, [Span(w, w + 1, "A")], trigger=i, **more) for i, w in enumerate(words)]
    triggers = [Span(0, 1, "X", attributes={"Negation": True}), Span(0, 1, "Y")]
    return documents(Sentence(WORDS, triggers=triggers, frames=frames))


def test_arguments_given_to_the_other_event_of_a_word_are_wrong():
    result = score(two_events(1, 2), mark_predicted(two_events(2, 1), "frames"))
    assert list(result) == ["frames"] and result["frames"]["tp"] == 0


def test_the_order_of_triggers_and_frames_does_not_matter():
    def backwards(s):
        frames = [replace(f, trigger=len(s.triggers) - 1 - f.trigger) for f in s.frames[::-1]]
        return replace(s, triggers=s.triggers[::-1], frames=frames)

    result = score(drawn(0), documents(*map(backwards, drawn(0)[0].sentences)))
    assert result["frames"]["f1"] == result["triggers"]["accuracy"] == 1
    assert all(result["events"][name]["f1"] == 1 for name in ORACLES)


def test_propbank_frames_are_no_events_but_finding_nothing_is_scored():
    verbs = documents(
        Sentence(WORDS, triggers=[Span(0, 1, "X")], frames=[Frame(0, [Span(0, 1, "V")])])
    )
    assert list(score(verbs, verbs)) == list(score(two_events(1), verbs)) == ["triggers", "frames"]
    assert "attributes" not in score(verbs, two_events(1))["triggers"]
    nothing = documents(Sentence(WORDS, triggers=[], frames=[]))
    assert score(two_events(1), nothing)["events"]["argument_classification"]["fn"] == 1


def test_the_terminal_shows_events_attributes_and_what_is_out_of_scope(capsys):
    assert "arguments_elsewhere" not in score(two_events(1), two_events(1))["frames"]
    print_scores(score(two_events(1, 2, elsewhere=3), two_events(1, 3)), as_json=False)
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert "arguments classified 50.00 50.00 50.00 2" in lines
    assert "Negation 100.00 100.00 100.00 1" in lines
    assert lines.count("Arguments outside their trigger's sentence, not scored: 6.") == 2


def test_labels_are_calibrated_by_their_scores():
    gold = [Document("d", [Sentence(WORDS)], labels=["A"])]
    predicted = [replace(gold[0], labels=["B", "A"], label_scores={"A": 0.9, "B": 0.6, "C": 0.1})]
    assert outcomes(gold, predicted, "labels") == ([0.9, 0.6], [True, False])
    assert score(gold, predicted)["labels"]["calibration_error"] == pytest.approx(0.35)
