"""A network that is always right must give back the gold."""

from dataclasses import replace

import numpy as np
import pytest

from eventjax.document import Document, Frame, Sentence, Span
from eventjax.errors import UserError
from eventjax.features.featuriser import FeatureSettings, Featuriser
from eventjax.model.examples import Examples
from eventjax.packing.rows import Layout, Shapes
from eventjax.tasks.frames import Frames
from eventjax.tasks.triggers import Triggers


def perfectly_labelled(task, sentences, /, **settings):
    documents = [Document("d", sentences)]
    task = replace(task, **task.survey(documents))
    featuriser = Featuriser.fit(FeatureSettings(**settings), documents)
    examples = Examples(documents, task, featuriser, None, gold=True)

    def perfect(packing):
        layout = Layout(packing, examples.lengths)
        tags = examples.batch(layout).heads[task.name]["tags"]
        return layout, {"tags": tags, "factors": np.full(layout.shape, 0.5)}

    outputs = examples.collect(map(perfect, examples.pack(Shapes(100, devices=2))))
    (document,) = examples.annotate(outputs)
    return document.sentences


def test_every_token_comes_back_in_order_with_its_span_probability():
    sentences = [
        Sentence(
            ["w"] * n, triggers=[Span(max(0, n - 2), n, f"L{n}", 0.5 ** min(n, 2))] if n else []
        )
        for n in (3, 700, 2, 0, 1, 255, 256, 257)
    ]
    assert perfectly_labelled(Triggers(), sentences) == sentences


def test_frames_keep_their_predicates_and_other_layers():
    roles = [Span(0, 1, "V", 0.5), Span(1, 2, "A", 0.5), Span(2, 3, "A", 0.5)]
    sentences = [
        Sentence(
            ["Go", "home", "now"],
            frames=[Frame(0, roles, "go"), Frame(0)],
            entities=[Span(1, 2, "LOC")],
        ),
        Sentence(["Hello"], frames=[]),
        Sentence(["Unannotated"]),
    ]
    assert perfectly_labelled(Frames(), sentences) == sentences


def test_without_punctuation_positions_are_still_those_of_the_input():
    triggers = [Span(1, 4, "A", 0.25), Span(5, 6, "B", 0.5)]
    sentences = [
        Sentence(['"', "sit", "-", "in", "।", "बाढ़"], triggers=triggers),
        Sentence(["!"], triggers=[]),
    ]
    assert perfectly_labelled(Triggers(drop_punctuation=True), sentences) == sentences


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"frames": [Frame(2, [Span(0, 1, "A")])]}, "predicate 2 is outside"),
        ({"entities": None}, "no entities layer"),
    ],
)
def test_unusable_input_is_refused(change, message):
    sentence = Sentence(["a", "b"], entities=[], frames=[Frame(0, [Span(0, 1, "A")])])
    with pytest.raises(UserError, match=message):
        perfectly_labelled(Frames(), [replace(sentence, **change)], entities=True)
