from dataclasses import replace

from eventjax.config import Settings
from eventjax.document import Document, Relation, Sentence, Span
from eventjax.features.lexicon import Lexicon
from eventjax.packing.rows import Layout, Shapes
from eventjax.tasks.pairs import Pairs, count_classes, only_relation, with_negatives
from eventjax.tasks.relations import ThreePartExamples

TOKENS = ["The", "big", "fire", "came", "from", "old", "wires", "."]
CAUSE = Relation(Span(5, 7), Span(2, 3), "Cause-Effect")


def document(*relations):
    return [Document("d", [Sentence(TOKENS, relations=list(relations) or None)])]


def test_a_model_cannot_see_the_direction_but_gives_it_back():
    (pair,) = (pairs := Pairs(document(CAUSE), max_gap=8)).items
    assert (pair.first, pair.second, pair.gold) == (CAUSE.tail, CAUSE.head, "Cause-Effect <")
    assert pairs.annotate([(pair.gold, 0.9)]) == document(replace(CAUSE, score=0.9))


def test_candidates_are_proposed_only_without_a_layer_and_kept_only_if_related():
    pairs = Pairs(document(), max_gap=1)
    assert [(p.first.start, p.second.start) for p in pairs.items] == [(1, 2), (2, 3), (5, 6)]
    found = pairs.annotate([("Other", 1), ("X >", 0.5), ("Other", 1)])
    assert found == document(Relation(Span(2, 3), Span(3, 4), "X", 0.5))
    assert not Pairs([Document("d", [Sentence(TOKENS, relations=[])])], max_gap=8).items


def test_other_relations_become_other_and_negatives_spare_the_marked_pair():
    documents = only_relation(
        document(CAUSE, Relation(Span(0, 1), Span(1, 2), "X")), "Cause-Effect"
    )
    assert count_classes(documents) == {"Other": 1, "Cause-Effect <": 1}
    added = with_negatives(documents, rate=99, max_gap=8, seed=0)[0].sentences[0].relations[2:]
    assert len(added) == 10 - 2
    assert not {(r.head.start, r.tail.start) for r in added} & {(2, 5), (2, 6)}


def test_three_parts_each_hold_the_spans_that_bound_them():
    settings, documents = Settings(), document(CAUSE)
    lexicon = Lexicon.build(settings, documents[0].sentences, count_classes(documents), None)
    examples = ThreePartExamples(documents, lexicon, settings)
    layout = Layout(examples.plans(Shapes(1))[0], examples.lengths)
    batch = {
        name: array[layout.cells]
        for name, array in examples.batch(layout).items()
        if len(array) == 50
    }
    words = [lexicon.names["words"][word] for word in batch["words"]]
    assert " ".join(words) == "The big fire fire came from old wires old wires ."
    assert batch["parts"].tolist() == [0] * 3 + [1] * 5 + [2] * 3
    assert batch["from_second"].tolist() == [-5, -4, -3, -3, -2, -1, 0, 0, 0, 0, 1]
