"""Raw text: one unannotated document a file, unless the file is longer than any book."""

import logging
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO

import regex

from eventjax.corpora.source import Source, plain_suffix
from eventjax.document import Document
from eventjax.errors import UserError
from eventjax.text.standoff import from_text

log = logging.getLogger(__name__)

MAX_CHARACTERS = 4_000_000  # of a file that is one document
PART_CHARACTERS = 250_000  # at most, in each document of a longer file

# Where a part ends, the best first: at a paragraph, a line's sentence, a sentence, a line, a word.
_CUTS = [
    regex.compile(pattern, regex.REVERSE)
    for pattern in (
        r"\n[ \t\r]*\n",
        r"\p{Sentence_Terminal}\r?\n",
        r"\p{Ll}{4}[.!?] (?=\p{Lu})|[।。]",
        r"[\r\n]",
        r"\s",
        r"[^\w\p{Cf}]",
    )
]


def recognises(source: Source) -> bool:
    """Anything could be text, so only the name can tell. Ask every other format first."""
    return str(source.path) == "-" or plain_suffix(source.path) == ".txt"


def read(source: Source) -> list[Document]:
    return list(read_pieces(source, []))


def read_pieces(first: Source, rest: Iterable[Source]) -> Iterator[Document]:
    """The same documents, however the file is divided into pieces."""
    texts, start = (piece.text for piece in chain([first], rest)), ""
    for text in texts:
        start += text
        if len(start) > MAX_CHARACTERS:
            log.info(
                f"{first.path} has over {MAX_CHARACTERS:,} characters, so it is read as several "
                f"documents: {first.stem}-1, {first.stem}-2 and so on."
            )
            numbered = enumerate(_parts(chain([start], texts)), 1)
            parts: Iterable = ((f"{first.stem}-{number}", part) for number, part in numbered)
            break
    else:
        parts = [(first.stem, start)]
    for name, text in parts:
        try:
            document = from_text(text, name)
        except UserError as error:
            raise UserError(f"{first.path}: {error}") from None
        if document.sentences:
            yield document


def _parts(texts: Iterable[str]) -> Iterator[str]:
    left = ""
    for text in texts:
        left, start = left + text, 0
        while (limit := start + PART_CHARACTERS) < len(left):
            cuts = (cut.search(left, start + PART_CHARACTERS // 2, limit) for cut in _CUTS)
            end = next((found.end() for found in cuts if found), limit)
            yield left[start:end]
            start = end
        left = left[start:]
    yield left


def write(documents: Iterable[Document], stream: IO[str]) -> None:
    """Each document's own text, or else a sentence a line; a blank line between documents."""
    for index, document in enumerate(documents):
        text = document.text or "\n".join(" ".join(s.tokens) for s in document.sentences)
        stream.write(("\n" if index else "") + text.rstrip("\r\n") + "\n")
