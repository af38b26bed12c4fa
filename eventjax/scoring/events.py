"""End-to-end scores of events, as in OneIE (Lin et al. 2020) and TextEE (Huang et al. 2024).

Each score compares two sets, so that what a sentence holds twice counts once.
"""

from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import NamedTuple

from eventjax.document import Document, Sentence, Span, sentences_of, trigger_of
from eventjax.scoring.alignment import Pair, align
from eventjax.scoring.counts import Score, set_rates
from eventjax.scoring.frames import count_elsewhere
from eventjax.scoring.mentions import PREDICATE_LABELS, Ranges, ranges_of


class _Item(NamedTuple):
    """A trigger, or an argument with its trigger."""

    sentence: int
    trigger: tuple[Ranges, Ranges]  # its tokens and characters
    type: str
    argument: tuple[Ranges, Ranges] | None = None
    role: str | None = None


# What must agree, besides the sentence.
_TRIGGER_SCORES = {
    "trigger_identification": ("trigger",),
    "trigger_classification": ("trigger", "type"),
}
_ARGUMENT_SCORES = {
    "argument_identification": ("type", "argument"),
    "argument_classification": ("type", "argument", "role"),
    "argument_identification_attached": ("trigger", "type", "argument"),  # TextEE's AI+
    "argument_classification_attached": ("trigger", "type", "argument", "role"),  # and AC+
}


def score_events(gold: list[Document], predicted: list[Document]) -> Score:
    """The rates of each of the six scores, and the count of `arguments_elsewhere`."""
    framed = align(gold, predicted, "frames")
    return {
        **_compare(align(gold, predicted, "triggers"), _triggers, _TRIGGER_SCORES),
        **_compare(framed, _arguments, _ARGUMENT_SCORES),
        "arguments_elsewhere": count_elsewhere(framed),
    }


def are_events(gold: list[Document], predicted: list[Document]) -> bool:
    """Whether the frames are those of the triggers. PropBank's have a V, and lie on any verb.

    Predictions may have no frame at all, or some that lack a trigger.
    """
    expected, found = (list(_frames_on_triggers(side)) for side in (gold, predicted))
    return bool(expected) and all(expected) and (any(found) or not found)


def _frames_on_triggers(documents: list[Document]) -> Iterator[bool]:
    for sentence in sentences_of(documents):
        for frame in sentence.frames or ():
            has_verb = any(span.label in PREDICATE_LABELS for span in frame.arguments)
            yield not has_verb and trigger_of(frame, sentence) is not None


def _compare(
    pairs: list[Pair],
    items: Callable[[Sentence, int, bool], Iterator[_Item]],
    scores: dict[str, tuple[str, ...]],
) -> Score:
    expected: list[_Item] = []
    found: list[_Item] = []
    for index, pair in enumerate(pairs):
        expected += items(pair.gold, index, pair.has_characters)
        found += items(pair.predicted, index, pair.has_characters)
    keys = {name: attrgetter("sentence", *fields) for name, fields in scores.items()}
    return {
        name: set_rates(set(map(key, expected)), set(map(key, found))) for name, key in keys.items()
    }


def _triggers(sentence: Sentence, index: int, with_characters: bool) -> Iterator[_Item]:
    for trigger in sentence.triggers or ():
        yield _Item(index, ranges_of([trigger], sentence, with_characters), trigger.label)


def _arguments(sentence: Sentence, index: int, with_characters: bool) -> Iterator[_Item]:
    """A frame that lies on no trigger has no type, so its arguments match no event's."""
    for frame in sentence.frames or ():
        trigger = trigger_of(frame, sentence) or Span(frame.predicate, frame.predicate + 1)
        place = ranges_of([trigger], sentence, with_characters)
        for span in frame.arguments:
            if span.label not in PREDICATE_LABELS:
                argument = ranges_of([span], sentence, with_characters)
                yield _Item(index, place, trigger.label, argument, span.label)
