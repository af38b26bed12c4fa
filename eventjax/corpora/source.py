"""One input file as text, and errors that point into it."""

import bz2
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

from eventjax.corpora.unread import Unread
from eventjax.errors import UserError

COMPRESSIONS: dict[str, Any] = {".gz": gzip, ".xz": lzma, ".bz2": bz2}
READ_ERRORS = (OSError, EOFError, lzma.LZMAError, zlib.error)
PIECE_BYTES = 1_000_000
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

    @classmethod
    def open(cls, path: Path) -> "Source":
        return cls.join(cls(path, "").pieces())

    def pieces(self) -> Iterator["Source"]:
        """The file as one or more runs of whole lines, read as they are needed."""
        lines_before = 0
        for data in _runs_of_lines(self.path):
            yield replace(self, lines_before=lines_before)._holding(data)
            lines_before += data.count(b"\n")

    @staticmethod
    def join(pieces: Iterable["Source"]) -> "Source":
        pieces = list(pieces)
        return replace(pieces[0], text="".join(piece.text for piece in pieces))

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
        return UserError(f"{self.origin}, line {self.lines_before + line}: {problem}")

    def _holding(self, data: bytes) -> "Source":
        if len(data) - data.rfind(b"\n", 0, -1) > MAX_LINE_BYTES:
            problem = f"the line is over {MAX_LINE_BYTES:,} bytes long. Split it."
            raise self.error(data.count(b"\n", 0, -1) + 1, problem)
        try:
            return replace(self, text=data.decode("utf-8" if self.lines_before else "utf-8-sig"))
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            problem = f"byte {error.object[error.start]:#04x} is not UTF-8. Save the file as UTF-8."
            raise NotText(str(self.error(line, problem)), data) from None


def _runs_of_lines(path: Path) -> Iterator[bytes]:
    try:
        with nullcontext(sys.stdin.buffer) if str(path) == "-" else open_bytes(path) as stream:
            data = stream.read(PIECE_BYTES)
            yield data + stream.readline(MAX_LINE_BYTES)  # even if empty
            while data := stream.read(PIECE_BYTES):
                yield data + stream.readline(MAX_LINE_BYTES)
    except READ_ERRORS as error:
        reason = getattr(error, "strerror", None) or error
        raise UserError(f"Cannot read {path}: {reason}. Check the path and the file.") from None
