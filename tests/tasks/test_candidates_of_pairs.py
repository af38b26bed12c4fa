"""Which pairs a relation model classifies, and which it writes."""

from dataclasses import replace

from eventjax.document import Document, Relation, Sentence, Span
from eventjax.tasks.ends import Ends
from eventjax.tasks.relations import Relations

TOKENS = ["heavy", "rain", "caused", "floods", "today"]
RAIN, FLOODS, TODAY = Span(0, 2, "X"), Span(3, 4, "X"), Span(4, 5, "X")
ON_ENTITIES = Sentence(
    TOKENS, entities=[RAIN, FLOODS, TODAY], relations=[Relation(RAIN, FLOODS, "C")]
)


def trained_on(sentence):
    return Relations(**Relations().survey([Document("d", [sentence])]))


def places(task, sentence):
    return [(pair.head.start, pair.tail.start) for pair in task.pairs(sentence)]


def test_candidates_are_pairs_of_the_spans_that_a_sentence_has():
    plain = trained_on(replace(ON_ENTITIES, entities=None))
    for task in plain, trained_on(ON_ENTITIES):
        assert places(task, replace(ON_ENTITIES, relations=None)) == [(0, 3), (0, 4), (3, 4)]
    assert places(plain, Sentence(TOKENS, triggers=[RAIN, TODAY])) == [(0, 4)]
    assert places(plain, ON_ENTITIES) == [(0, 3)]  # given pairs, and no others


def test_where_relations_lie_on_entities_the_unlisted_pairs_are_other():
    task = trained_on(ON_ENTITIES)
    assert [example.gold for example in task.examples(ON_ENTITIES)] == [
        ("C >", 1),
        *[("Other", 1)] * 2,
    ]
    found = [Relation(RAIN, FLOODS, "Other", 0.9), Relation(RAIN, TODAY, "Other", 0.8)]
    found.append(Relation(FLOODS, TODAY, "C", 0.7))
    assert task.annotate(ON_ENTITIES, found).relations == [found[0], found[2]]


def test_a_stored_model_keeps_its_pairs_of_words():
    assert len(places(Relations(), replace(ON_ENTITIES, relations=None))) == 10


def test_the_finder_runs_only_where_no_spans_are_offered():
    ends = Ends()
    assert ends.selects(Sentence(TOKENS))
    assert ends.selects(Sentence(TOKENS, triggers=[RAIN]))
    assert not ends.selects(Sentence(TOKENS, entities=[RAIN, FLOODS]))
    assert not ends.selects(Sentence(TOKENS, relations=[]))


def test_a_proposed_pair_is_as_probable_as_its_ends_and_its_class_together():
    ends = [Span(0, 2, "head", 0.5), Span(3, 4, "tail", 0.8), Span(4, 5, "tail", 0.9)]
    proposed = Ends().annotate(Sentence(TOKENS), [ends])
    first, second = proposed.relations
    found = [replace(first, label="C", score=0.5), replace(second, label="Other", score=0.9)]
    (kept,) = Relations(end_layers=[]).annotate(proposed, found).relations
    assert (kept.tail.start, kept.label, kept.score) == (3, "C", 0.2)
