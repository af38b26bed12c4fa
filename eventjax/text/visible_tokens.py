"""Labelling tokens as they look, for input that comes with invisible characters among them."""

from bisect import bisect_left
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from typing import Any

from eventjax.document import (
    Document,
    Frame,
    Relation,
    Sentence,
    Span,
    map_sentences,
    sentences_of,
    with_triggers,
)
from eventjax.text.invisible import visible

Place = Callable[[int], int]


def label_visible(
    label: Callable[[list[Document]], list[Document]],
    layers: str | Collection[str],
    documents: list[Document],
) -> list[Document]:
    """Runs `label` on what can be seen, and puts its `layers` on the original tokens."""
    if not any(map(_hides, sentences_of(documents))):
        return label(documents)
    originals = sentences_of(documents)
    written = [layers] if isinstance(layers, str) else layers

    def restored(labelled: Sentence) -> Sentence:
        original = next(originals)
        if not _hides(original):
            return labelled
        kept = _kept(original)
        moved: dict[str, Any] = {
            layer: _moved(getattr(labelled, layer), kept.__getitem__, lambda e: kept[e - 1] + 1)
            for layer in written
            if hasattr(original, layer)  # labels are a document's
        }
        if "triggers" in moved:
            original = with_triggers(original, moved["triggers"])
        elif "frames" in moved:
            numbers = dict(enumerate(_seen_triggers(original, kept)))
            moved["frames"] = _renumbered(moved["frames"], numbers)
        return replace(original, **moved)

    return map_sentences(label(map_sentences(documents, _as_seen)), restored)


def _hides(sentence: Sentence) -> bool:
    text = " ".join(sentence.tokens)
    return visible(text) != text


def _kept(sentence: Sentence) -> list[int]:
    """The visible tokens, and those on which a given predicate or pair begins or ends."""
    ends = [end for pair in sentence.relations or () for end in (pair.head, pair.tail)]
    given = {index for end in ends for index in (end.start, end.end - 1)}
    given.update(frame.predicate for frame in sentence.frames or ())
    return [i for i, token in enumerate(sentence.tokens) if visible(token) or i in given]


def _as_seen(sentence: Sentence) -> Sentence:
    if not _hides(sentence):
        return sentence
    kept = _kept(sentence)
    place = partial(bisect_left, kept)
    numbers = {old: new for new, old in enumerate(_seen_triggers(sentence, kept))}
    return Sentence(
        [visible(sentence.tokens[index]) for index in kept],
        sentence.offsets and [sentence.offsets[index] for index in kept],
        triggers=_moved(sentence.triggers, place, place),
        entities=_moved(sentence.entities, place, place),
        frames=_renumbered(_moved(sentence.frames, place, place), numbers),
        relations=_moved(sentence.relations, place, place),
    )


def _seen_triggers(sentence: Sentence, kept: list[int]) -> list[int]:
    """The indices of the triggers of which a token is left."""
    triggers = enumerate(sentence.triggers or ())
    return [i for i, t in triggers if bisect_left(kept, t.start) < bisect_left(kept, t.end)]


def _renumbered(frames: list[Frame] | None, numbers: dict[Any, int]) -> list[Frame] | None:
    return frames and [replace(frame, trigger=numbers.get(frame.trigger)) for frame in frames]


def _moved(items: list | None, start: Place, end: Place) -> list | None:
    """Annotations on other token numbers, less the spans of which no token is left."""

    def move(item: Any) -> Any:
        if isinstance(item, Frame):
            arguments = _moved(item.arguments, start, end) or []
            return replace(item, predicate=start(item.predicate), arguments=arguments)
        if isinstance(item, Relation):
            return replace(item, head=move(item.head), tail=move(item.tail))
        return replace(item, start=start(item.start), end=end(item.end))

    if items is None:
        return None
    return [new for new in map(move, items) if not isinstance(new, Span) or new.start < new.end]
