"""Writes JSONL that reads back: a document too long for one line becomes several."""

import io
import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TextIO

from eventjax.corpora import jsonl, source
from eventjax.corpora.brief import brief
from eventjax.document import Document, Sentence, Span
from eventjax.errors import UserError

log = logging.getLogger(__name__)


def write(documents: Iterable[Document], stream: TextIO) -> None:
    for document in documents:
        if line := _line(document):
            stream.write(line)
        else:
            log.warning(f"{brief(document.id)} is too long for a line, and is written in parts.")
            stream.writelines(_lines_of_parts(document))


def _line(document: Document) -> str | None:
    """None if it is over the limit."""
    written = io.StringIO()
    jsonl.write([document], written)
    line = written.getvalue()
    size = len(line) if line.isascii() else len(line.encode(errors="replace"))
    return line if size <= source.MAX_LINE_BYTES else None


def _lines_of_parts(document: Document) -> Iterator[str]:
    """Halves it until the parts fit. They are named NAME-1, NAME-2 and so on."""
    pending, number = _halves(document), 1
    while pending:
        part = pending.pop(0)
        if line := _line(replace(part, id=f"{document.id}-{number}")):
            number += 1
            yield line
        else:
            pending[:0] = _halves(part)


def _halves(document: Document) -> list[Document]:
    if len(document.sentences) < 2:
        problem = f"a sentence of it takes over {source.MAX_LINE_BYTES:,} bytes"
        raise UserError(f"Cannot write document {brief(document.id)}: {problem}. Split it.")
    middle = len(document.sentences) // 2
    first, second = document.sentences[:middle], document.sentences[middle:]
    cut = min((start for s in second for start, _ in s.offsets or ()), default=None)
    if document.text is None or cut is None:
        return [replace(document, sentences=half) for half in (first, second)]
    return [
        replace(document, sentences=first, text=document.text[:cut]),
        replace(document, sentences=[_shifted(s, cut) for s in second], text=document.text[cut:]),
    ]


def _shifted(sentence: Sentence, cut: int) -> Sentence:
    """The sentence in a text that has lost its first `cut` characters."""

    def shift(span: Span) -> Span:
        return replace(span, chars=span.chars and (span.chars[0] - cut, span.chars[1] - cut))

    s = sentence
    return Sentence(
        s.tokens,
        s.offsets and [(start - cut, end - cut) for start, end in s.offsets],
        s.triggers and list(map(shift, s.triggers)),
        s.entities and list(map(shift, s.entities)),
        s.frames and [replace(f, arguments=list(map(shift, f.arguments))) for f in s.frames],
        s.relations and [replace(r, head=shift(r.head), tail=shift(r.tail)) for r in s.relations],
    )
