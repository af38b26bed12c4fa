"""Annotated documents, laid out for the terminal and the page alike. All text is safe to print."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate, cycle, pairwise
from operator import attrgetter
from typing import NamedTuple

from eventjax.document import Document, Frame, Sentence, Span
from eventjax.messages import one_line
from eventjax.reports.quoting import shorten
from eventjax.scoring.mentions import PREDICATE_LABELS
from eventjax.scoring.projection import characters
from eventjax.text.pairs import OTHER, UNLABELLED
from eventjax.text.tags import outermost_first

QUOTE = 200  # characters repeated under a sentence, so that nested spans do not multiply its size
# Pale, to lie behind dark text, and all among a terminal's 256 colours.
COLOURS = (
    *("#ffd787", "#afd7ff", "#ffafaf", "#afd7af", "#d7afff"),
    *("#afffff", "#ffafd7", "#d7ff87", "#d7d7af", "#d7d7ff"),
)


class Tag(NamedTuple):
    label: str
    colour: str
    score: float | None = None


class Piece(NamedTuple):
    """A part of a sentence in which no trigger starts or ends."""

    text: str
    inside: Tag | None  # of the triggers that cover it, the last to start
    opens: int  # how many start with it
    closes: list[Tag]  # those that end with it, the innermost first


class Role(NamedTuple):
    label: str
    text: str
    score: float | None


class Line(NamedTuple):
    """Under a sentence: an event, a frame, a relation or the entities."""

    kind: str
    tag: Tag | None
    text: str
    score: float | None
    roles: list[Role]


class Passage(NamedTuple):
    pieces: list[Piece]
    lines: list[Line]


class Article(NamedTuple):
    id: str
    tags: list[Tag]
    passages: Iterator[Passage]


Palette = dict[str, str]  # by label


def lay_out(documents: Iterable[Document]) -> Iterator[Article]:
    """Lazily. Labels take the colours in turn, and keep them from one document to the next."""
    palette: Palette = defaultdict(cycle(COLOURS).__next__)
    for document in documents:
        tags = [_tag(label, palette) for label in document.labels or ()]
        yield Article(one_line(document.id), tags, _passages(document, palette))


def _passages(document: Document, palette: Palette) -> Iterator[Passage]:
    for sentence in document.sentences:
        if sentence.tokens:
            words = _Words(sentence, document.text)
            yield Passage(list(_pieces(words, palette)), list(_lines(words, palette)))


class _Words:
    """A sentence as it was written, or else its tokens with a space between them."""

    def __init__(self, sentence: Sentence, text: str | None) -> None:
        self.sentence = sentence
        if text is not None and sentence.offsets is not None:
            self.text, self.offsets = text, sentence.offsets
        else:
            starts = accumulate((len(token) + 1 for token in sentence.tokens), initial=0)
            self.text = " ".join(sentence.tokens)
            self.offsets = [(start, following - 1) for start, following in pairwise(starts)]
        self.start = min(start for start, _ in self.offsets)
        self.end = max(end for _, end in self.offsets)

    def bounds(self, span: Span) -> tuple[int, int]:
        if self.offsets is self.sentence.offsets:
            start, end = characters(span, self.sentence)
            return max(start, self.start), min(end, self.end)
        return self.offsets[span.start][0], self.offsets[span.end - 1][1]

    def quote(self, span: Span) -> str:
        start, end = self.bounds(span)
        return one_line(shorten(self.text[start : min(end, start + QUOTE + 1)], QUOTE))

    def roles(self, spans: Iterable[Span]) -> list[Role]:
        ordered = sorted(spans, key=outermost_first)
        return [Role(one_line(span.label), self.quote(span), span.score) for span in ordered]


def _pieces(words: _Words, palette: Palette) -> Iterator[Piece]:
    opening: dict[int, list[tuple[int, Tag]]] = defaultdict(list)
    closing: dict[int, list[Tag]] = defaultdict(list)
    for trigger in sorted(words.sentence.triggers or (), key=outermost_first):
        start, end = words.bounds(trigger)
        if start < end:
            tag = _tag(trigger.label, palette, trigger.score)
            opening[start].append((end, tag))
            closing[end].append(tag)
    stack: list[tuple[int, Tag]] = []
    for start, end in pairwise(sorted({words.start, words.end, *opening, *closing})):
        stack += opening[start]
        while stack and stack[-1][0] <= start:
            stack.pop()
        inside = stack[-1][1] if stack else None
        yield Piece(
            one_line(words.text[start:end]), inside, len(opening[start]), closing[end][::-1]
        )


def _lines(words: _Words, palette: Palette) -> Iterator[Line]:
    sentence = words.sentence
    events, frames = _events(sentence)
    for trigger, frame in events:
        roles = words.roles(_arguments(frame)) if frame else []
        yield Line("event", _tag(trigger.label, palette), words.quote(trigger), None, roles)
    for frame in frames:
        verb = " … ".join(map(words.quote, _verb(frame)))
        yield Line("frame", None, verb, frame.score, words.roles(_arguments(frame)))
    for relation in sentence.relations or ():
        if relation.label not in (OTHER, UNLABELLED):
            ends = f"{words.quote(relation.head)} → {words.quote(relation.tail)}"
            yield Line("relation", _tag(relation.label, palette), ends, relation.score, [])
    if sentence.entities:
        yield Line("entities", None, "entities", None, words.roles(sentence.entities))


def _events(sentence: Sentence) -> tuple[list[tuple[Span, Frame | None]], list[Frame]]:
    """Each trigger with its frame, and the frames that are left.

    A frame serves one trigger, the narrowest, as a word that triggers two events has two frames.
    """
    predicate = attrgetter("predicate")
    frames = sorted(sentence.frames or (), key=predicate)
    events = []
    for trigger in sorted(sentence.triggers or (), key=lambda span: span.end - span.start):
        index = bisect_left(frames, trigger.start, key=predicate)
        has_frame = index < len(frames) and frames[index].predicate < trigger.end
        events.append((trigger, frames.pop(index) if has_frame else None))
    return sorted(events, key=lambda event: outermost_first(event[0])), frames


def _arguments(frame: Frame) -> list[Span]:
    return [span for span in frame.arguments if span.label not in PREDICATE_LABELS]


def _verb(frame: Frame) -> list[Span]:
    """V and C-V. The predicate's own word is there even if a model left it untagged."""
    spans = [span for span in frame.arguments if span.label in PREDICATE_LABELS]
    if not any(span.start <= frame.predicate < span.end for span in spans):
        spans.append(Span(frame.predicate, frame.predicate + 1))
    return sorted(spans, key=outermost_first)


def _tag(label: str, palette: Palette, score: float | None = None) -> Tag:
    return Tag(one_line(label), palette[label], score)
