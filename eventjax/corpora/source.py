"""One input file as text, and errors that point into it."""

import bz2
import codecs
import gzip
import lzma
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import IO, Any

from eventjax.corpora.placement import Placement
from eventjax.corpora.unread import Unread
from eventjax.errors import UserError

COMPRESSIONS: dict[str, Any] = {".gz": gzip, ".xz": lzma, ".bz2": bz2}
READ_ERRORS = (OSError, EOFError, lzma.LZMAError, zlib.error)
PIECE_BYTES = 1_000_000
OVERRUN_BYTES = 1_000_000  # how far a chunk runs on in search of its line's end
MAX_LINE_BYTES = 100_000_000
HEAD_LINES = 200


def open_bytes(path: Path, mode: str = "rb") -> IO[bytes]:
    """Opens a file, through the compression that its suffix names."""
    module = COMPRESSIONS.get(path.suffix.lower())
    return module.open(path, mode) if module else path.open(mode)


def plain_name(path: Path) -> str:
    """The file's name without a compression suffix."""
    return path.stem if path.suffix.lower() in COMPRESSIONS else path.name


@lru_cache(maxsize=8)  # each format asks in turn
def plain_suffix(path: Path) -> str:
    """The suffix that tells the format, in lower case: `.jsonl` for `A.JSONL.gz`."""
    return Path(plain_name(path)).suffix.lower()


class NotText(UserError):
    """A file that is not UTF-8. Its bytes may show that it is no text at all."""

    def __init__(self, message: str, data: bytes = b"") -> None:
        super().__init__(message)
        self.data = data


@dataclass
class Source:
    path: Path  # "-" is standard input
    text: str  # as saved, less a BOM: offsets into it must hold, so newlines are not translated
    label_column: str | None = None  # the user's choice, for the formats that leave one
    lines_before: int = 0  # in the file, if this is a later piece of it
    unread: Unread = field(default_factory=Unread)
    name: str | None = None  # in place of the file's stem, where another file has the same
    placement: Placement = field(default_factory=Placement)
    unit: str = "line"  # what a message calls one
    unfinished: bool = False  # whether this chunk stops inside a line
    first_records: list[Any] | None = field(default=None, init=False)  # kept by `records`

    @classmethod
    def open(cls, path: Path) -> "Source":
        return cls.join(whole_lines(cls(path, "").chunks()))

    def chunks(self) -> Iterator["Source"]:
        """The file in one or more parts, read as needed. Only a very long line is cut."""
        decoder, lines_before = codecs.getincrementaldecoder("utf-8-sig")(), 0
        for data, unfinished in _chunks(self.path):
            chunk = replace(self, lines_before=lines_before, unfinished=unfinished)
            try:
                chunk.text = decoder.decode(data, final=not unfinished)
            except UnicodeDecodeError as error:
                line = error.object.count(b"\n", 0, error.start) + 1
                problem = f"byte {error.object[error.start]:#04x} is not UTF-8."
                message = str(chunk.error(line, f"{problem} Save the file as UTF-8."))
                raise NotText(message, data) from None
            yield chunk
            lines_before += data.count(b"\n")

    @staticmethod
    def join(pieces: Iterable["Source"]) -> "Source":
        pieces = list(pieces)
        return replace(pieces[0], text="".join(piece.text for piece in pieces), unfinished=False)

    @property
    def stem(self) -> str:
        """A name for the documents that have none of their own."""
        return self.name or ("stdin" if str(self.path) == "-" else Path(plain_name(self.path)).stem)

    @property
    def origin(self) -> str:
        """What a message calls the file."""
        return "standard input" if str(self.path) == "-" else str(self.path)

    @cached_property
    def lines(self) -> list[str]:
        """Split at LF, CRLF or CR only: `str.splitlines` would also cut tokens at U+2028."""
        return self.text.replace("\r\n", "\n").replace("\r", "\n").split("\n")

    @cached_property
    def head(self) -> list[str]:
        """The first lines that are not blank, by which a format is recognised."""
        lines = (match[0] for match in re.finditer(r"[^\r\n]+", self.text))
        return list(islice(filter(str.strip, lines), HEAD_LINES))

    def name_at(self, line: int) -> str:
        """A name for the document that begins at a line."""
        return f"{self.stem}-{self.lines_before + line}"

    def error(self, line: int, problem: str) -> UserError:
        """An error at a line, counted from 1."""
        return UserError(f"{self.origin}, {self.unit} {self.lines_before + line}: {problem}")


def whole_lines(chunks: Iterable[Source]) -> Iterator[Source]:
    """Joins chunks into pieces that end where a line does."""
    held: list[Source] = []
    size = 0  # of the line that is still open
    for chunk in chunks:
        if held:
            size += len(chunk.text.partition("\n")[0].encode())
        if size > MAX_LINE_BYTES:
            raise chunk.error(1, f"the line is over {MAX_LINE_BYTES:,} bytes long. Split it.")
        held.append(chunk)
        if not chunk.unfinished:
            piece, held, size = Source.join(held) if len(held) > 1 else chunk, [], 0
            yield piece
        elif len(held) == 1 or "\n" in chunk.text:
            size = len(chunk.text.rpartition("\n")[2].encode())


def _chunks(path: Path) -> Iterator[tuple[bytes, bool]]:
    """Each chunk's bytes, and whether its last line goes on. The last chunk is finished."""
    overrun = min(OVERRUN_BYTES, MAX_LINE_BYTES)
    try:
        with nullcontext(sys.stdin.buffer) if str(path) == "-" else open_bytes(path) as stream:
            unfinished = True  # so that an empty file has a chunk
            while (data := stream.read(PIECE_BYTES)) or unfinished:
                rest = stream.readline(overrun)
                unfinished = len(rest) == overrun and not rest.endswith(b"\n")
                yield data + rest, unfinished
    except READ_ERRORS as error:
        reason = getattr(error, "strerror", None) or error
        raise UserError(f"Cannot read {path}: {reason}. Check the path and the file.") from None
