"""What the CoNLL family shares: a token a line, in columns, and a blank line after a sentence."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, count, groupby, islice, repeat
from statistics import mode

from eventjax.corpora.brief import brief
from eventjax.corpora.source import Source
from eventjax.document import Document, Sentence
from eventjax.errors import UserError
from eventjax.text.tags import TagError, to_spans


def split_spaces(line: str) -> list[str]:
    """Splits at spaces and tabs only, since a no-break space belongs to its token."""
    return line.split() if line.isascii() else re.findall(r"[^ \t]+", line)


def split_tabs(line: str) -> list[str]:
    """Splits at tabs, keeping an empty first cell but not the empty ones that end a line."""
    line = line.rstrip(" \t")
    return line.split("\t") if line else []


@dataclass(slots=True)
class Block:
    """The rows of one sentence."""

    source: Source
    lines: list[int]  # each row's line number
    rows: list[list[str]]

    def columns(self, at_least: int = 1) -> list[tuple[str, ...]]:
        """The cells by column. Every row must have the most usual number."""
        if len(set(map(len, self.rows))) > 1 or len(self.rows[0]) < at_least:
            self.check_width(max(at_least, mode(map(len, self.rows))))
        return list(zip(*self.rows, strict=True))

    def check_width(self, width: int) -> None:
        for index, row in enumerate(self.rows):
            if len(row) != width:
                found = f"{len(row)} column{'s' * (len(row) != 1)}, not {width}"
                shown = brief(self.source.lines[self.lines[index] - 1])
                raise self.error(index, f"{shown} has {found}. Correct or remove the line.")

    def part(self, start: int, end: int) -> "Block":
        return Block(self.source, self.lines[start:end], self.rows[start:end])

    def error(self, row: int, problem: str) -> UserError:
        return self.source.error(self.lines[row], problem)


def blocks(
    source: Source,
    split: Callable[[str], list[str]] = split_spaces,
    is_comment: Callable[[str], object] | None = None,
) -> Iterator[Block]:
    """The sentences of a file. `is_comment` is asked about the lines that begin with #."""
    kept: Iterable[bool] = repeat(True)
    if is_comment and "#" in source.text:
        kept = [line[:1] != "#" or not is_comment(line) for line in source.lines]
    lines, numbers = compress(source.lines, kept), compress(count(1), kept)
    for filled, group in groupby(map(split, lines), key=bool):
        rows = list(group)
        block = Block(source, list(islice(numbers, len(rows))), rows)
        if filled:
            yield block


def always(line: str) -> bool:
    """The test of a comment in formats whose rows cannot begin with #."""
    return True


def undo_quoting(rows: list[list[str]]) -> None:
    """Removes a spreadsheet's quotes from tab-separated cells, if the whole file bears them out.

    Programs write such files without quoting, and there a token may be a quotation mark.
    """
    quoted = [cell for row in rows for cell in row if '"' in cell]
    if not all(re.fullmatch(r'"(?:[^"]|"")*"', cell) for cell in quoted):
        return
    if len(quoted) > len(rows) or any(re.search('[",;]', cell[1:-1]) for cell in quoted):
        for row in rows:
            row[:] = [cell[1:-1].replace('""', '"') if '"' in cell else cell for cell in row]


def tagged_sentences(
    sentences: Sequence[Block], word_column: int, tag_column: int | None
) -> list[Sentence]:
    """All of a file's sentences, with the tag column, if there is one, read as triggers."""
    words = [[row[word_column] for row in block.rows] for block in sentences]
    if tag_column is None:
        return [Sentence(tokens) for tokens in words]
    try:
        spans = to_spans([[row[tag_column] for row in block.rows] for block in sentences])
    except TagError as error:
        raise sentences[error.sentence].error(error.token, str(error)) from None
    return [Sentence(tokens, triggers=found) for tokens, found in zip(words, spans, strict=True)]


def numbered_column(source: Source, line: int, width: int) -> int:
    """The index of the column that the user chose by its number."""
    numbers = [str(number) for number in range(1, width + 1)]
    if source.label_column not in numbers:
        problem = f"there is no column {source.label_column!r} for the labels."
        raise source.error(line, f"{problem} Give a number from 1 to {width}.")
    return numbers.index(source.label_column)


def as_blocks(
    document: Document, rows_of: Callable[[Sentence], Iterable[Sequence[str]]], separator: str
) -> Iterator[str]:
    """Each sentence as text. `rows_of` raises ValueError for what its columns cannot hold."""
    for number, sentence in enumerate(document.sentences, 1):
        try:
            rows = rows_of(sentence)
        except ValueError as error:
            raise UserError(
                f"Cannot write sentence {number} of document {brief(document.id)}: {error}. "
                "Write JSONL, which holds everything."
            ) from None
        yield "".join(separator.join(row) + "\n" for row in rows) + "\n"
