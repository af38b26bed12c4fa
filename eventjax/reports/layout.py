"""Annotated documents, laid out for the terminal and the page alike. All text is safe to print."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest
from itertools import cycle, pairwise
from operator import itemgetter
from typing import NamedTuple

from eventjax.document import Document, Span
from eventjax.messages import one_line
from eventjax.reports.events import Event, attributes_of, ends_of, events_of, pairs_of
from eventjax.reports.roles import with_plain_words
from eventjax.reports.words import Words
from eventjax.text.pairs import CAUSE_EFFECT
from eventjax.text.tags import outermost_first

QUOTE = 300  # characters repeated under a sentence, so that nested spans do not multiply its size
REJECTED = 3  # how many of the labels that a document was not given are shown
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
    """A part of a sentence in which no marked span starts or ends."""

    text: str
    inside: Tag | None  # of the spans that cover it, the last to start
    opens: int  # how many start with it
    closes: list[Tag]  # those that end with it, the innermost first


class Role(NamedTuple):
    label: str
    text: str
    score: float | None
    notes: list[str]


class Line(NamedTuple):
    """Under a sentence: an event, a frame, a relation or the entities."""

    kind: str
    tag: Tag | None
    text: str
    score: float | None
    roles: list[Role]
    notes: Sequence[str] = ()


class Passage(NamedTuple):
    pieces: list[Piece]
    lines: list[Line]


class Article(NamedTuple):
    id: str
    tags: list[Tag]
    rejected: list[tuple[str, float]]  # the likeliest of the other labels
    passages: Iterator[Passage]


Palette = dict[str, str]  # by label


def lay_out(documents: Iterable[Document]) -> Iterator[Article]:
    """Lazily. Labels take the colours in turn, and keep them from one document to the next."""
    palette: Palette = defaultdict(cycle(COLOURS).__next__)
    for document in documents:
        labels, scores = document.labels or [], document.label_scores or {}
        tags = [_tag(label, palette, scores.get(label)) for label in labels]
        others = ((one_line(label), p) for label, p in scores.items() if label not in labels)
        rejected = nlargest(REJECTED, others, key=itemgetter(1))
        yield Article(one_line(document.id), tags, rejected, _passages(document, palette))


def _passages(document: Document, palette: Palette) -> Iterator[Passage]:
    for sentence in document.sentences:
        if sentence.tokens:
            words = Words(sentence, document.text)
            yield Passage(list(_pieces(words, palette)), list(_lines(words, palette)))


def _pieces(words: Words, palette: Palette) -> Iterator[Piece]:
    """Marks the triggers, or the entities where there is no such layer."""
    sentence = words.sentence
    marked = sentence.entities if sentence.triggers is None else sentence.triggers
    opening: dict[int, list[tuple[int, Tag]]] = defaultdict(list)
    closing: dict[int, list[Tag]] = defaultdict(list)
    for span in sorted(marked or (), key=outermost_first):
        start, end = words.bounds(span)
        if start < end:
            tag = _tag(span.label, palette, span.score)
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


def _lines(words: Words, palette: Palette) -> Iterator[Line]:
    sentence = words.sentence
    yield from (_event(event, words, palette) for event in events_of(sentence))
    for relation in pairs_of(sentence):
        tag = _tag(relation.label, palette)
        if relation.label == CAUSE_EFFECT:  # whose ends may be whole clauses
            roles = [_role(name, span, words) for name, span in ends_of(relation).items()]
            yield Line("cause", tag, "", relation.score, roles)
        else:
            ends = f"{_quote(relation.head, words)} → {_quote(relation.tail, words)}"
            yield Line("relation", tag, ends, relation.score, [])
    if entities := sorted(sentence.entities or (), key=outermost_first):
        yield Line("entities", None, "entities", None, [_role(s.label, s, words) for s in entities])


def _event(event: Event, words: Words, palette: Palette) -> Line:
    trigger, frame = event
    text = " … ".join(_quote(span, words) for span in event.words)
    roles = [_role(with_plain_words(span.label), span, words) for span in event.arguments]
    notes = _notes(trigger) if trigger else []
    if frame and frame.sense:
        notes.append(one_line(frame.sense))
    if frame and frame.elsewhere:
        notes.append(f"{frame.elsewhere} more outside the sentence")
    if trigger:
        return Line("event", _tag(trigger.label, palette), text, None, roles, notes)
    return Line("frame", None, text, frame.score if frame else None, roles, notes)


def _role(name: str, span: Span, words: Words) -> Role:
    return Role(one_line(name), _quote(span, words), span.score, _notes(span))


def _quote(span: Span, words: Words) -> str:
    return one_line(words.quote(span, QUOTE))


def _notes(span: Span) -> list[str]:
    return list(map(one_line, attributes_of(span)))


def _tag(label: str, palette: Palette, score: float | None = None) -> Tag:
    return Tag(one_line(label), palette[label], score)
