"""A frame names its own trigger, or none, whatever happens to the sentence's triggers."""

from dataclasses import replace

from eventjax.document import (
    Document,
    Frame,
    Sentence,
    Span,
    map_sentences,
    with_triggers,
    without_layers,
)
from eventjax.scoring.projection import project
from eventjax.scoring.threshold import at_least
from eventjax.text.standoff import from_text
from eventjax.text.visible_tokens import label_visible

UNSURE, SURE = Span(1, 2, "X", 0.2), Span(1, 2, "Y", 0.8)
FRAMES = [Frame(1, trigger=0), Frame(1, trigger=1), Frame(0)]
SENTENCE = Sentence(["It", "burst"], triggers=[UNSURE, SURE], frames=FRAMES)
DOCUMENT = Document("d", [SENTENCE], labels=["A", "B", "C"], label_scores={"A": 0.4, "B": 0.5})


def test_an_unsure_trigger_takes_its_frames_along():
    (sentence,) = at_least(0.5, DOCUMENT, "triggers").sentences
    assert (sentence.triggers, sentence.frames) == ([SURE], [Frame(1, trigger=0), Frame(0)])


def test_labels_are_kept_by_their_scores():
    assert at_least(0.5, DOCUMENT, "labels").labels == ["B", "C"]


def test_frames_follow_their_triggers_or_name_none():
    assert [f.trigger for f in with_triggers(SENTENCE, [SURE]).frames] == [None, 0, None]
    bare = without_layers(DOCUMENT, ["triggers", "labels"])
    assert [f.trigger for f in bare.sentences[0].frames] == [None] * 3
    assert bare.label_scores is None


def test_a_trigger_that_cannot_be_seen_keeps_its_place():
    hidden = [Document("d", [Sentence(["\u200b", "burst"], triggers=[Span(0, 1, "X"), SURE])])]

    def framed(sentence):
        return replace(
            sentence, frames=[Frame(t.start, trigger=i) for i, t in enumerate(sentence.triggers)]
        )

    for layers, index in ("frames", 1), (["triggers", "frames"], 0):
        (document,) = label_visible(lambda seen: map_sentences(seen, framed), layers, hidden)
        assert document.sentences[0].frames == [Frame(1, trigger=index)]
        assert document.sentences[0].triggers[index] == SURE


def test_projection_counts_triggers_anew_where_sentences_merge():
    text = "It fell. It burst."
    source = from_text(text, "d", [(3, 7, "X"), (12, 17, "Y")])
    for sentence in source.sentences:
        sentence.frames = [Frame(1, trigger=0)]
    (merged,) = project(source, from_text(text, "d", entities=[(3, 11, "Z")])).sentences
    assert merged.frames == [Frame(1, trigger=0), Frame(4, trigger=1)]
