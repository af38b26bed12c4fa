"""Triggers, entities, arguments and relations in the one form that is counted."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import repeat
from operator import attrgetter
from typing import NamedTuple

from eventjax.document import Frame, Sentence, Span, trigger_of
from eventjax.scoring.alignment import Pair
from eventjax.scoring.projection import characters
from eventjax.text.pairs import OTHER, UNLABELLED
from eventjax.text.tags import outermost_first

PREDICATE_LABELS = ("V", "C-V")

Ranges = tuple[tuple[int, int], ...]
_bounds = attrgetter("start", "end")


class Mention(NamedTuple):
    """A prediction is right if it equals a gold mention in every field."""

    sentence: int
    predicate: int | None  # whose argument it is
    pieces: Ranges  # tokens; several for a discontinuous argument; head and tail for a relation
    chars: Ranges  # empty unless both sides have characters
    label: str
    frame: int = 0  # tells apart the frames of one predicate


def both_sides(pairs: list[Pair], layer: str) -> tuple[list[Mention], list[Mention]]:
    """The gold mentions and the predicted ones; `Mention.sentence` indexes `pairs`."""
    gold: list[Mention] = []
    predicted: list[Mention] = []
    for index, pair in enumerate(pairs):
        expected, found = frame_numbers(pair, layer)
        gold += mentions(pair.gold, layer, index, pair.has_characters, expected)
        predicted += mentions(pair.predicted, layer, index, pair.has_characters, found)
    return gold, predicted


def mentions(
    sentence: Sentence,
    layer: str,
    index: int = 0,
    with_characters: bool = False,
    numbers: Sequence[int] = (),
) -> Iterator[Mention]:
    """`numbers` are the sentence's `frame_numbers`."""
    if layer == "frames":
        for frame, number in zip(sentence.frames or (), numbers or repeat(0), strict=False):
            yield from _arguments(frame, sentence, index, with_characters, number)
    else:
        for label, spans in _groups(sentence, layer):
            yield Mention(index, None, *ranges_of(spans, sentence, with_characters), label)


def frame_numbers(pair: Pair, layer: str) -> tuple[list[int], list[int]]:
    """For each gold and each predicted frame, a number that it shares with its match alone.

    The frames of one predicate are matched one to one: as many as can be by their triggers'
    types, and then so that the most arguments are right. Numbers start at 0 for each predicate.
    """
    if layer != "frames":
        return [], []
    gold, predicted = pair.gold.frames or [], pair.predicted.frames or []
    expected, found = [0] * len(gold), [0] * len(predicted)
    if all(len({f.predicate for f in frames}) == len(frames) for frames in (gold, predicted)):
        return expected, found
    groups: dict[int, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, frames in enumerate((gold, predicted)):
        for index, frame in enumerate(frames):
            groups[frame.predicate][side].append(index)
    for truths, guesses in groups.values():
        partners = _partners([gold[i] for i in truths], [predicted[i] for i in guesses], pair)
        for number, index in enumerate(truths):
            expected[index] = number
        for number, index in enumerate(guesses):
            found[index] = partners.get(number, len(truths) + number)
    return expected, found


def _partners(gold: list[Frame], predicted: list[Frame], pair: Pair) -> dict[int, int]:
    """From the index of each predicted frame that is matched to that of its gold frame."""
    if len(gold) * len(predicted) <= 1:
        return {0: 0}
    from scipy.optimize import linear_sum_assignment

    def described(frame: Frame, sentence: Sentence) -> tuple[str | None, Counter[Mention]]:
        trigger = trigger_of(frame, sentence)
        arguments = Counter(_arguments(frame, sentence, 0, pair.has_characters, 0))
        return trigger.label if trigger else None, arguments

    truths = [described(frame, pair.gold) for frame in gold]
    guesses = [described(frame, pair.predicted) for frame in predicted]
    bonus = 1 + sum(len(frame.arguments) for frame in gold)  # outweighs all arguments
    gains = [
        [bonus * (kind == guessed) + (expected & found).total() for kind, expected in truths]
        for guessed, found in guesses
    ]
    rows, columns = linear_sum_assignment(gains, maximize=True)
    return dict(zip(rows.tolist(), columns.tolist(), strict=True))


def argument_pieces(
    sentence: Sentence, index: int, with_characters: bool, numbers: Sequence[int]
) -> Iterator[tuple[Mention, Span]]:
    """Each span of the frames by itself, with no C-X joined to its X."""
    for frame, number in zip(sentence.frames or (), numbers, strict=True):
        for span in frame.arguments:
            if span.label not in PREDICATE_LABELS:
                ranges = ranges_of([span], sentence, with_characters)
                yield Mention(index, frame.predicate, *ranges, span.label, number), span


def _arguments(
    frame: Frame, sentence: Sentence, index: int, with_characters: bool, number: int
) -> Iterator[Mention]:
    for label, spans in _joined_arguments(frame):
        ranges = ranges_of(spans, sentence, with_characters)
        yield Mention(index, frame.predicate, *ranges, label, number)


def ranges_of(
    spans: list[Span], sentence: Sentence, with_characters: bool
) -> tuple[Ranges, Ranges]:
    chars = tuple(characters(span, sentence) for span in spans) if with_characters else ()
    return tuple(map(_bounds, spans)), chars


def _groups(sentence: Sentence, layer: str) -> list[tuple[str, list[Span]]]:
    if layer == "relations":
        return [
            (relation.label, [relation.head, relation.tail])
            for relation in sentence.relations or ()
            if relation.label not in (OTHER, UNLABELLED)
        ]
    return [(span.label, [span]) for span in getattr(sentence, layer) or ()]


def _joined_arguments(frame: Frame) -> list[tuple[str, list[Span]]]:
    """srl-eval.pl's rule: left to right, C-X joins the latest X, or becomes X if there is none."""
    arguments = []
    latest: dict[str, list[Span]] = {}
    for span in sorted(frame.arguments, key=outermost_first):
        if span.label in PREDICATE_LABELS:
            continue
        label = span.label.removeprefix("C-")
        if label == span.label or label not in latest:
            latest[label] = []
            arguments.append((label, latest[label]))
        latest[label].append(span)
    return arguments
