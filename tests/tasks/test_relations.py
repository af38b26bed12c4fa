from dataclasses import replace

import numpy as np

from eventjax.document import Document, Relation, Sentence, Span
from eventjax.features.featuriser import FeatureSettings, Featuriser
from eventjax.model.examples import Examples
from eventjax.packing.rows import Layout, Shapes
from eventjax.tasks.relations import Relations, ThreePartRelations

TOKENS = ["The", "big", "fire", "came", "from", "old", "wires", "."]
CAUSE = Relation(Span(5, 7), Span(2, 3), "Cause-Effect")


def document(*relations):
    return [Document("d", [Sentence(TOKENS, relations=list(relations) or None)])]


def annotated(task, sentence, classes, scores):
    outputs = {"classes": np.array(classes), "scores": np.array(scores)}
    return task.annotate(sentence, task.decode(task.examples(sentence), outputs))


def test_a_model_cannot_see_the_direction_but_gives_it_back():
    task, sentence = Relations(labels={"Cause-Effect <": 1}), Sentence(TOKENS, relations=[CAUSE])
    (pair,) = task.examples(sentence)
    assert (*pair.anchor, pair.gold) == (CAUSE.tail, CAUSE.head, ("Cause-Effect <", 1))
    assert annotated(task, sentence, [0], [0.9]).relations == [replace(CAUSE, score=0.9)]


def test_candidates_are_proposed_only_without_a_layer_and_kept_only_if_related():
    task, sentence = Relations(labels={"Other": 1, "X >": 1}, max_gap=1), Sentence(TOKENS)
    anchors = [pair.anchor for pair in task.examples(sentence)]
    assert [(first.start, second.start) for first, second in anchors] == [(1, 2), (2, 3), (5, 6)]
    found = annotated(task, sentence, [0, 1, 0], [1, 0.5, 1])
    assert found.relations == [Relation(Span(2, 3), Span(3, 4), "X", 0.5)]
    assert not task.examples(Sentence(TOKENS, relations=[]))


def test_other_relations_become_other_and_negatives_spare_the_marked_pair():
    task = Relations(relation="Cause-Effect", negatives=99)
    documents = task.gold(document(CAUSE, Relation(Span(0, 1), Span(1, 2), "X")))
    assert task.survey(documents)["labels"] == {"Other": 1, "Cause-Effect <": 1}
    added = task.augment(documents)[0].sentences[0].relations[2:]
    assert len(added) == 10 - 2
    assert not {(r.head.start, r.tail.start) for r in added} & {(2, 5), (2, 6)}


def test_three_parts_each_hold_the_spans_that_bound_them():
    documents = document(CAUSE)
    featuriser = Featuriser.fit(FeatureSettings(), documents)
    examples = Examples(documents, ThreePartRelations(), featuriser, None, gold=False)
    layout = Layout(examples.pack(Shapes(1))[0], examples.lengths)
    tokens, _, heads = examples.batch(layout)
    words = [featuriser.vocabularies["words"][word] for word in tokens["words"][layout.cells]]
    batch = {name: heads["relations"][name][layout.cells] for name in ("parts", "from_second")}
    assert " ".join(words) == "The big fire fire came from old wires old wires ."
    assert batch["parts"].tolist() == [0] * 3 + [1] * 5 + [2] * 3
    assert batch["from_second"].tolist() == [-5, -4, -3, -3, -2, -1, 0, 0, 0, 0, 1]
