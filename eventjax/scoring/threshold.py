"""Keeping only what a model is sure of."""

from dataclasses import replace
from typing import Any, TypeVar

from eventjax.document import Document, Sentence

Annotated = TypeVar("Annotated", Document, Sentence)


def at_least(min_score: float, annotated: Annotated, layer: str) -> Annotated:
    """Without the layer's items that score less. What has no score, having been given, stays.

    A trigger takes with it the frames that name it.
    """
    if isinstance(annotated, Sentence):
        return _in_sentence(min_score, annotated, layer)
    if layer != "labels":
        sentences = [_in_sentence(min_score, sentence, layer) for sentence in annotated.sentences]
        return replace(annotated, sentences=sentences)
    scores, labels = annotated.label_scores or {}, annotated.labels
    return replace(
        annotated, labels=labels and [x for x in labels if scores.get(x, 1) >= min_score]
    )


def _in_sentence(min_score: float, sentence: Sentence, layer: str) -> Sentence:
    def is_sure(item: Any) -> bool:
        return item.score is None or item.score >= min_score

    if not (items := getattr(sentence, layer, None)):
        return sentence
    kept = list(filter(is_sure, items))
    if layer == "frames":
        kept = [replace(frame, arguments=list(filter(is_sure, frame.arguments))) for frame in kept]
    if layer == "triggers" and sentence.frames:
        staying = (old for old, trigger in enumerate(items) if is_sure(trigger))
        numbers = {None: None} | {old: new for new, old in enumerate(staying)}
        frames = [
            replace(frame, trigger=numbers[frame.trigger])
            for frame in sentence.frames
            if frame.trigger in numbers
        ]
        sentence = replace(sentence, frames=frames)
    return replace(sentence, **dict.fromkeys([layer], kept))
