"""The events and pairs that people are shown, in a table, a terminal or a page."""

from bisect import bisect_left
from operator import attrgetter
from typing import NamedTuple

from eventjax.document import Frame, Relation, Sentence, Span
from eventjax.scoring.mentions import PREDICATE_LABELS
from eventjax.text.pairs import CAUSE_EFFECT, OTHER, UNLABELLED
from eventjax.text.tags import outermost_first


class Event(NamedTuple):
    """A trigger, a frame, or a trigger with its frame."""

    trigger: Span | None
    frame: Frame | None

    @property
    def words(self) -> list[Span]:
        """The trigger, or else V and C-V, with the predicate even if a model left it untagged."""
        if self.trigger:
            return [self.trigger]
        assert self.frame
        spans = [span for span in self.frame.arguments if span.label in PREDICATE_LABELS]
        if not any(span.start <= self.frame.predicate < span.end for span in spans):
            spans.append(Span(self.frame.predicate, self.frame.predicate + 1))
        return sorted(spans, key=outermost_first)

    @property
    def arguments(self) -> list[Span]:
        spans = self.frame.arguments if self.frame else []
        return sorted((s for s in spans if s.label not in PREDICATE_LABELS), key=outermost_first)


def events_of(sentence: Sentence) -> list[Event]:
    """In the sentence's order, less the predicates that have neither a trigger nor arguments.

    A frame that names no trigger goes to the narrowest free one that holds its predicate, or
    else to the one that another frame on its word has.
    """
    triggers, predicate = sentence.triggers or [], attrgetter("predicate")
    owned: list[list[Frame]] = [[] for _ in triggers]
    free = []
    for frame in sorted(sentence.frames or (), key=predicate):
        if frame.trigger is not None and frame.trigger < len(triggers):
            owned[frame.trigger].append(frame)
        else:
            free.append(frame)
    by_width = sorted(zip(triggers, owned, strict=True), key=lambda x: x[0].end - x[0].start)
    events, taken = [], {}
    for trigger, frames in by_width:
        index = bisect_left(free, trigger.start, key=predicate)
        if not frames and index < len(free) and free[index].predicate < trigger.end:
            frames = [free.pop(index)]
            taken[frames[0].predicate] = trigger
        events += [Event(trigger, frame) for frame in frames] or [Event(trigger, None)]
    others = (Event(taken.get(frame.predicate), frame) for frame in free)
    events += [event for event in others if event.arguments]
    return sorted(events, key=lambda event: outermost_first(event.words[0]))


def pairs_of(sentence: Sentence) -> list[Relation]:
    return [r for r in sentence.relations or () if r.label not in (OTHER, UNLABELLED)]


def ends_of(relation: Relation) -> dict[str, Span]:
    if relation.label == CAUSE_EFFECT:
        return {"cause": relation.head, "effect": relation.tail}
    return {"head": relation.head, "tail": relation.tail}


def attributes_of(span: Span) -> list[str]:
    """Those that hold, such as `Negation` and `Tense=Past`."""
    items = (span.attributes or {}).items()
    return [name if value is True else f"{name}={value}" for name, value in items if value]
