"""Puts events, attributes and relations into the sentences that hold their spans."""

from bisect import bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate

from eventjax.corpora.unread import ELSEWHERE, KEPT, UNDEFINED, Unread
from eventjax.document import Attributes, Frame, Relation, Sentence, Span
from eventjax.text.division import counted_from
from eventjax.text.standoff import Mention, cover
from eventjax.text.tags import outermost_first

# A trigger, then the arguments of each event on it, labelled by role. There is mostly one event.
# None is an argument that the file names but does not place.
Event = tuple[Span, *tuple[Sequence[Span | None], ...]]
TextEvent = tuple[Mention, *tuple[list[Mention | None], ...]]


def add_frames(sentences: list[Sentence], events: Iterable[Event], fates: Counter[str]) -> None:
    """Gives each event a frame on the first token of its trigger, which the sentences must have.

    The events count tokens from the first sentence's start. No sentences merge for an argument:
    some corpora link across a whole document.
    """
    starts, places = _starts(sentences), _places(sentences, "triggers")
    frames: list[list[Frame]] = [[] for _ in sentences]
    for trigger, *own in events:
        index, number = places[trigger].popleft()
        first, stop = starts[index : index + 2]
        for listed in own:
            spans = sorted(set(filter(None, listed)), key=_order)
            kept = [counted_from(first, s) for s in spans if first <= s.start and s.end <= stop]
            outside = len(spans) - len(kept)
            frame = Frame(trigger.start - first, kept, trigger=number, elsewhere=outside)
            frames[index].append(frame)
            fates.update({KEPT: len(kept), ELSEWHERE: outside, UNDEFINED: listed.count(None)})
    for sentence, found in zip(sentences, frames, strict=True):
        sentence.frames = sorted(found, key=lambda frame: (frame.predicate, frame.trigger))


def add_text_frames(
    sentences: list[Sentence], events: Iterable[TextEvent], fates: Counter[str]
) -> None:
    """As `add_frames`, for events that point at characters."""
    offsets = _offsets(sentences)

    def covered(arguments: list[Mention | None]) -> list[Span | None]:
        return [mention and cover(mention, offsets) for mention in arguments]

    add_frames(sentences, ((cover(t, offsets), *map(covered, own)) for t, *own in events), fates)


def add_attributes(
    sentences: list[Sentence], layer: str, mentions: list[tuple[Mention, Attributes]]
) -> None:
    """`mentions` are the whole layer. Equal triggers come in the order of their events."""
    if not any(attributes for _, attributes in mentions):
        return
    offsets, places = _offsets(sentences), _places(sentences, layer)
    for mention, attributes in mentions:
        index, number = places[cover(mention, offsets)].popleft()
        spans = getattr(sentences[index], layer)
        spans[number] = replace(spans[number], attributes=attributes or None)


def add_relations(
    sentences: list[Sentence], links: Iterable[tuple[Mention, Mention, str]], unread: Unread
) -> None:
    """Gives every sentence the layer. A link is a head, a tail and a label."""
    starts, offsets = _starts(sentences), _offsets(sentences)
    relations: list[list[Relation]] = [[] for _ in sentences]
    for *mentions, label in links:
        head, tail = (cover(mention, offsets) for mention in mentions)
        index = bisect_right(starts, min(head.start, tail.start)) - 1
        first, stop = starts[index : index + 2]
        if max(head.end, tail.end) <= stop:
            head, tail = counted_from(first, head), counted_from(first, tail)
            relations[index].append(Relation(head, tail, label))
        else:
            unread.count("relations across sentences")
    for sentence, found in zip(sentences, relations, strict=True):
        sentence.relations = found


def _places(sentences: list[Sentence], layer: str) -> dict[Span, deque[tuple[int, int]]]:
    """For each span, counted over the document: its sentence and index, and those of its equals."""
    places: dict[Span, deque[tuple[int, int]]] = defaultdict(deque)
    for index, (first, sentence) in enumerate(zip(_starts(sentences), sentences, strict=False)):
        for number, span in enumerate(getattr(sentence, layer) or ()):
            places[counted_from(-first, span)].append((index, number))
    return places


def _starts(sentences: list[Sentence]) -> list[int]:
    return [0, *accumulate(len(sentence.tokens) for sentence in sentences)]


def _offsets(sentences: list[Sentence]) -> list[tuple[int, int]]:
    return [offset for sentence in sentences for offset in sentence.offsets or ()]


def _order(span: Span) -> tuple[object, ...]:
    return outermost_first(span), span.label, span.chars
