"""Keeps each event's arguments as a frame on the first token of its trigger."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate

from eventjax.corpora.unread import ELSEWHERE, KEPT, UNDEFINED
from eventjax.document import Frame, Sentence, Span
from eventjax.text.division import counted_from
from eventjax.text.standoff import Mention, cover
from eventjax.text.tags import outermost_first

# A trigger and its arguments, labelled by role. None is one that the file names but does not place.
Event = tuple[Span, Sequence[Span | None]]
TextEvent = tuple[Mention, list[Mention | None]]


def add_frames(sentences: list[Sentence], events: Iterable[Event], fates: Counter[str]) -> None:
    """Gives every sentence the layer. The events count tokens from the first sentence's start.

    No sentences merge for an argument: some corpora link across a whole document.
    """
    arguments: dict[int, set[Span]] = defaultdict(set)
    for trigger, spans in events:
        arguments[trigger.start].update(filter(None, spans))
        fates[UNDEFINED] += spans.count(None)

    starts = [0, *accumulate(len(sentence.tokens) for sentence in sentences)]
    frames: list[list[Frame]] = [[] for _ in sentences]
    for predicate in sorted(arguments):
        index = bisect_right(starts, predicate) - 1
        first, stop = starts[index : index + 2]
        kept = [
            counted_from(first, span)
            for span in sorted(arguments[predicate], key=_order)
            if first <= span.start and span.end <= stop
        ]
        frames[index].append(Frame(predicate - first, kept))
        fates.update({KEPT: len(kept), ELSEWHERE: len(arguments[predicate]) - len(kept)})
    for sentence, own in zip(sentences, frames, strict=True):
        sentence.frames = own


def add_text_frames(
    sentences: list[Sentence], events: Iterable[TextEvent], fates: Counter[str]
) -> None:
    """As `add_frames`, for events that point at characters."""
    offsets = [offset for sentence in sentences for offset in sentence.offsets or ()]
    covered = (
        (cover(trigger, offsets), [mention and cover(mention, offsets) for mention in arguments])
        for trigger, arguments in events
    )
    add_frames(sentences, covered, fates)


def _order(span: Span) -> tuple[object, ...]:
    return outermost_first(span), span.label, span.chars
