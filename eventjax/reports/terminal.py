"""Annotated documents on standard output."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from math import inf

from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style
from rich.text import Text

from eventjax.document import Document
from eventjax.reports.layout import Article, Line, Piece, Role, lay_out

MAX_WIDTH = 120  # longer lines are hard to read
_BOLD, _DIM, _ROLE = Style(bold=True), Style(dim=True), Style(color="cyan")
_NOTE = Style(color="magenta")
_NEWLINE = Segment.line()


def show(documents: Iterable[Document]) -> None:
    """Without colour, brackets mark the triggers. Only a terminal's lines are wrapped."""
    console = Console()
    for article in lay_out(documents):
        # Segments hold no markup, and print several times faster than rich's Text.
        console.print(Segments(_article(article, console)), crop=False)


def _article(article: Article, console: Console) -> Iterator[Segment]:
    plain = console.no_color or console.color_system is None
    width = min(console.width, MAX_WIDTH) if console.is_terminal else inf

    def wrapped(segments: Iterable[Segment], hanging: int) -> Iterator[Segment]:
        line = list(segments)
        if Segment.get_line_length(line) <= width:
            yield from (*line, _NEWLINE)
            return
        text = Text.assemble(*((segment.text, segment.style or "") for segment in line))
        for index, row in enumerate(text.wrap(console, max(int(width) - hanging, 10))):
            yield Segment(" " * (hanging if index else 0))
            yield from row.render(console, end="\n")

    yield from (*wrapped(_heading(article, plain), hanging=3), _NEWLINE)
    for pieces, lines in article.passages:
        yield from wrapped(_sentence(pieces, plain), hanging=0)
        for line in lines:
            head, roles = list(_head(line)), [list(_role(role)) for role in line.roles]
            whole = list(_joined(head, roles))
            too_long = line.kind != "entities" and Segment.get_line_length(whole) > width
            if line.kind == "cause" or too_long:
                yield from wrapped(head, hanging=6)
                for role in roles:
                    yield from wrapped([Segment("    "), *role], hanging=6)
            else:
                yield from wrapped(whole, hanging=6)
        yield _NEWLINE


def _heading(article: Article, plain: bool) -> Iterator[Segment]:
    yield from (Segment("── ", _DIM), Segment(article.id, _BOLD))
    for tag in article.tags:
        label = tag.label + _figure(tag.score)
        yield Segment("  ")
        yield Segment(f"[{label}]" if plain else f" {label} ", _fill(tag.colour))
    if article.rejected:
        others = ", ".join(label + _figure(score) for label, score in article.rejected)
        yield Segment(f"  not: {others}", _DIM)


def _sentence(pieces: list[Piece], plain: bool) -> Iterator[Segment]:
    for text, inside, opens, closes in pieces:
        yield Segment("[" * (opens * plain) + text, inside and _fill(inside.colour, bold=True))
        for label, colour, score in closes:
            yield Segment(f" {label}{_figure(score)}{']' * plain}", _fill(colour))


def _head(line: Line) -> Iterator[Segment]:
    yield Segment("  ")
    if line.tag:
        yield Segment(line.tag.label, _fill(line.tag.colour))
        yield Segment(" " if line.text else "")
    yield Segment(line.text, _DIM if line.kind == "entities" else _BOLD)
    yield from _remarks(line.score, line.notes)


def _role(role: Role) -> Iterator[Segment]:
    yield from (Segment(role.label, _ROLE), Segment(" = ", _DIM), Segment(role.text))
    yield from _remarks(role.score, role.notes)


def _joined(head: list[Segment], roles: list[list[Segment]]) -> Iterator[Segment]:
    yield from head
    for index, role in enumerate(roles):
        yield from (Segment(", " if index else ": ", _DIM), *role)


def _remarks(score: float | None, notes: Sequence[str]) -> Iterator[Segment]:
    yield Segment(_figure(score), _DIM)
    if notes:
        yield Segment(f" [{', '.join(notes)}]", _NOTE)


def _figure(score: float | None) -> str:
    return "" if score is None else f" ({score:.2f})"


@cache
def _fill(colour: str, bold: bool = False) -> Style:
    return Style(color="#000000", bgcolor=colour, bold=bold)
