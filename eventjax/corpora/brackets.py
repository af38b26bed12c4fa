"""Spans as a column of brackets: `(ARG0*`, `*`, `*)`."""

import re
from collections.abc import Sequence
from functools import lru_cache

from eventjax.corpora.blocks import Block
from eventjax.corpora.brief import brief
from eventjax.document import Frame, Span
from eventjax.text.tags import outermost_first, shared_span

_LABEL = r"[^()*\s]+"
_CELL = re.compile(rf"((?:\({_LABEL})*)(?:\*|(?=\)))(\)*)")  # OntoNotes writes (ORG*) as (ORG)


@lru_cache(maxsize=4096)
def parse_cell(cell: str) -> tuple[list[str], int] | None:
    """The labels that a cell opens and how many spans it closes; None if it is no such cell."""
    match = _CELL.fullmatch(cell)
    return (match[1].split("(")[1:], len(match[2])) if match else None


def read_spans(block: Block, column: Sequence[str]) -> list[Span]:
    spans = []
    unclosed: list[tuple[int, str]] = []
    for row, cell in enumerate(column):
        if cell == "*":
            continue
        parsed = parse_cell(cell)
        if parsed is None:
            remedy = "Write (LABEL*, *, *) or (LABEL*)."
            raise block.error(row, f"{brief(cell)} is not a bracket. {remedy}")
        labels, closed = parsed
        for label in labels:
            unclosed.append((row, label))
        if closed > len(unclosed):
            problem = f"{brief(cell)} closes a span that is not open."
            raise block.error(row, f"{problem} Open it above.")
        for _ in range(closed):
            start, label = unclosed.pop()
            spans.append(shared_span(start, row + 1, label))
    if unclosed:
        row, label = unclosed[-1]
        raise block.error(row, f"({label[:80]} is never closed. Add *) before the sentence ends.")
    return spans


def read_frames(
    block: Block, marks: Sequence[str], lemmas: Sequence[str], roles: Sequence[Sequence[str]]
) -> list[Frame]:
    """A frame for each row whose mark is not `-`. `(V*` would not do: a verb may be in pieces."""
    predicates = [row for row, mark in enumerate(marks) if mark != "-"]
    check_role_columns(block, len(predicates), len(roles))
    return [
        Frame(row, read_spans(block, column), lemmas[row])
        for row, column in zip(predicates, roles, strict=True)
    ]


def check_role_columns(block: Block, predicates: int, columns: int) -> None:
    if predicates != columns:
        problem = f"this sentence marks {predicates} predicate(s) but has {columns} role column(s)."
        raise block.error(0, f"{problem} Give each predicate one column.")


def write_spans(spans: Sequence[Span], length: int) -> list[str]:
    """The inverse of `read_spans`. Raises ValueError for what brackets cannot hold."""
    cells = ["*"] * length
    around: list[Span] = []
    for span in sorted(spans, key=outermost_first):
        if not re.fullmatch(_LABEL, span.label):
            raise ValueError(f"brackets cannot hold the label {brief(span.label)}")
        while around and around[-1].end <= span.start:
            around.pop()
        if around and around[-1].end < span.end:
            raise ValueError(f"{around[-1].label} and {span.label} cross, which brackets cannot")
        around.append(span)
        cells[span.start] = cells[span.start].replace("*", f"({span.label}*")
        cells[span.end - 1] += ")"
    return cells
