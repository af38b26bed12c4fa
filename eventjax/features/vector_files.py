"""Reads a file of word vectors. Its first bytes, not its name, decide the format."""

import lzma
import re
import struct
import zlib
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
import smart_open

from eventjax.errors import UserError
from eventjax.features.needs_gensim import require_gensim
from eventjax.features.subwords import Subwords
from eventjax.features.vector_text import HEADER, count_numbers, read_text

FASTTEXT_MAGIC = struct.pack("<i", 793712314)
NOT_ASCII_TEXT = re.compile(rb"[^\t-\r -~]")
REFUSED = {
    b"PK\x03\x04": "is a zip archive. Unpack it and name the file inside.",
    b"\x1f\x8b": "is compressed. Add .gz to its name.",
    b"\x80": "is a pickle, which can run code. Export it with gensim's save_word2vec_format.",
}
# Besides failed decompression: a damaged header can ask for any amount of memory.
DAMAGE = (OSError, EOFError, lzma.LZMAError, zlib.error, ValueError, MemoryError)


class VectorFile(NamedTuple):
    words: list[str]  # in the file's order, so perhaps with repeats
    table: np.ndarray  # [words, dim]
    subwords: Subwords | None = None


def read_vectors(path: Path) -> VectorFile:
    try:
        content = _read(path)
    except DAMAGE as error:
        reason = getattr(error, "strerror", None) or error
        raise UserError(
            f"Cannot read {path}: {reason}. Check the file, or fetch it again."
        ) from None
    if not content.table.size:
        raise UserError(f"{path} holds no vectors. Check the file, or fetch it again.")
    if (row := _first_not_finite(content.table)) is not None:
        raise UserError(
            f"{path}, word {row + 1}: the vector of {content.words[row]!r} holds nan or inf. "
            "Export the vectors again without it."
        )
    if content.subwords and _first_not_finite(content.subwords.table) is not None:
        raise UserError(f"{path}: a subword vector holds nan or inf. Use another model.")
    return content


def _read(path: Path) -> VectorFile:
    name = str(path.absolute())  # smart_open takes some relative names for addresses
    with smart_open.open(name, "rb") as stream:
        head = stream.read(2**16)
        stream.seek(0)
        for magic, problem in REFUSED.items():
            if head.startswith(magic):
                raise UserError(f"{path} {problem}")
        if head.startswith(FASTTEXT_MAGIC):
            return _read_fasttext(stream, path)
        if _is_word2vec_binary(head):
            return _read_word2vec_binary(name)
        lines = (line for chunk in stream for line in chunk.splitlines())  # also at a lone CR
        return VectorFile(*read_text(lines, path))


def _is_word2vec_binary(head: bytes) -> bool:
    """Both kinds of word2vec file start with the same header, so the first vector decides."""
    if not (header := HEADER.match(head)):
        return False
    dim, body = int(header[2]), head[header.end() :]
    if count_numbers(body.partition(b"\n")[0]) >= dim:
        return False
    return bool(NOT_ASCII_TEXT.search(body.partition(b" ")[2][: 4 * dim]))


def _read_word2vec_binary(name: str) -> VectorFile:
    require_gensim(f"{name}, in word2vec's binary format,")
    from gensim.models import KeyedVectors

    # The word2vec program cuts long words in the middle of a character, hence "replace".
    keyed = KeyedVectors.load_word2vec_format(name, binary=True, unicode_errors="replace")
    words = list(keyed.key_to_index)  # index_to_key holds a None for each repeated word
    return VectorFile(words, keyed.vectors[: len(words)])


def _read_fasttext(stream: IO[bytes], path: Path) -> VectorFile:
    """gensim's reader copies the matrix, and never returns from a file cut off in its words."""

    def take(count: int) -> bytes:
        if len(data := stream.read(count)) < count:
            raise EOFError("it ends too early")
        return data

    def unpack(layout: str) -> tuple[int, ...]:
        return struct.unpack(layout, take(struct.calcsize(layout)))

    buckets, shortest, longest = unpack("<40x3i12x")  # among the training settings
    entries, size, pruned = unpack("<2i12xq")  # entries are `size` words, then class labels
    words = []
    for _ in range(entries):
        words.append(b"".join(iter(lambda: take(1), b"\0")).decode(errors="replace"))
        take(9)  # its count and kind
    quantised, rows, dim = unpack("<?2q")
    if quantised or pruned > 0:
        raise UserError(f"{path} is a quantised fastText model. Use its .bin or .vec file.")
    if rows != size + buckets:
        raise ValueError(f"it has {rows} vectors for {size} words and {buckets} subwords")
    matrix = np.empty((rows, dim), np.float32)
    for row in matrix:  # one large read would hold the matrix twice
        row[:] = np.frombuffer(take(row.nbytes), "<f4")
    subwords = Subwords(matrix[size:], shortest, longest) if buckets and longest else None
    return VectorFile(words[:size], matrix[:size], subwords)


def _first_not_finite(table: np.ndarray) -> int | None:
    with np.errstate(invalid="ignore"):  # row sums need far less memory than a mask of the table
        rows = np.flatnonzero(~np.isfinite(table.sum(axis=1, dtype=np.float64)))
    return int(rows[0]) if rows.size else None
