"""The table of formats, and reading and writing through it.

A format is a module with `recognises(source)` and `read(source)`. It may also have:

- `write(documents, stream)`;
- `streams(source)`, true if any run of the file's lines reads by itself, or else
  `read_pieces(first, rest)`, which takes such runs one after another;
- `COMPANIONS`, from the suffix of each file that lies beside a main file to that file's suffix.
"""

import argparse
import gc
import importlib
import logging
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from eventjax.corpora import duplicates, folders, output, unsupported
from eventjax.corpora.jsonl import LAYERS
from eventjax.corpora.source import NotText, Source, plain_suffix
from eventjax.corpora.unread import Unread
from eventjax.document import Document, check_lengths
from eventjax.errors import UserError, suggest

log = logging.getLogger(__name__)


class Format(NamedTuple):
    module: str
    suffixes: tuple[str, ...] = ()  # choose the writer, and the reader if the records do not
    writes: tuple[str, ...] | None = None  # the layers that its writer keeps


# In the order in which they are tried, the most particular first.
FORMATS = {
    "brat": Format("brat"),
    "ace": Format("ace"),
    "disasters": Format("disasters", (".xml",)),
    "notes": Format("notes"),
    "wiki": Format("wiki"),
    "maven": Format("maven"),
    "oneie": Format("oneie"),
    "rams": Format("rams"),
    "dygie": Format("dygie"),
    "tokens": Format("tokens"),
    "jsonl": Format("jsonl", (".jsonl", ".json", ".ndjson"), writes=(*LAYERS, "labels")),
    "causal_news": Format("causal_news"),
    "semeval": Format("semeval"),
    "answers": Format("answers", (".answers",), writes=("relations",)),
    "conllu": Format("conllu", (".conllu",)),
    "conll2012": Format("conll2012"),
    "propbank": Format("propbank", (".gold_conll",)),
    "props": Format("conll2005", (".props",), writes=("frames",)),
    "csv": Format("table", (".csv",)),
    "conll": Format("conll", (".conll", ".tsv", ".bio", ".iob", ".iob2"), writes=("triggers",)),
    "text": Format("raw", (".txt", ".text", ".md"), writes=()),
}
WRITERS = [name for name, entry in FORMATS.items() if entry.writes is not None]


def read(
    path: str | Path, format: str | None = None, label_column: str | None = None
) -> list[Document]:
    """The documents in a file, in a folder of files, or in "-", standard input."""
    # Documents hold no cycles, and looking for some as they pile up takes as long as reading.
    collecting = gc.isenabled()
    gc.disable()
    try:
        return list(_documents(Path(path), format, label_column, in_pieces=False))
    finally:
        if collecting:
            gc.enable()


def stream(
    path: str | Path, format: str | None = None, label_column: str | None = None
) -> Iterator[Document]:
    """Like `read`, but holds one file at a time, and of JSONL or Wikipedia only a piece."""
    return _documents(Path(path), format, label_column, in_pieces=True)


def write(
    documents: Iterable[Document], path: str | Path | None, format: str | None = None
) -> None:
    """Writes to standard output, or replaces a file once all is written."""
    name = check_output(path, format)
    left_out: set[str] = set()

    def watched() -> Iterator[Document]:
        for document in documents:
            left_out.update(_layers(document).difference(FORMATS[name].writes or ()))
            yield document

    with output.opened(path) as text:
        _module(name).write(watched(), text)
    if left_out:
        log.warning("The %s format leaves out the %s.", name, ", ".join(sorted(left_out)))


def check_output(path: str | Path | None, format: str | None = None) -> str:
    """Refuses an output that `write` would refuse, before long work. Returns its format."""
    output.check(path)
    if format:
        if format not in WRITERS:
            raise UserError(f"Cannot write the format {format!r}. {suggest(format, WRITERS)}")
        return format
    suffix = plain_suffix(Path(path or ""))
    writers = {suffix: name for name in WRITERS for suffix in FORMATS[name].suffixes}
    if suffix and suffix not in writers:
        remedy = f"End the name with one of: {', '.join(writers)}."
        raise UserError(f"Cannot write {path}: no format is written as {suffix}. {remedy}")
    return writers[suffix] if suffix else "jsonl"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The options of every command that reads a FILE."""
    parser.add_argument(
        "--format", help=f"the input's format, if not as recognised: {', '.join(sorted(FORMATS))}"
    )
    parser.add_argument(
        "--label-column",
        metavar="COLUMN",
        help="where the tags are: a column's number from 1, its header, or a JSON field",
    )


def read_arguments(path: str | Path, arguments: argparse.Namespace) -> list[Document]:
    return read(path, arguments.format, arguments.label_column)


def stream_arguments(
    path: str | Path, arguments: argparse.Namespace, without: Collection[Path] = ()
) -> Iterator[Document]:
    """`without` holds files of a folder that are not to be read."""
    return _documents(Path(path), arguments.format, arguments.label_column, True, without)


def companions() -> dict[str, str]:
    tables = (getattr(_module(name), "COMPANIONS", {}) for name in FORMATS)
    return {suffix: main for table in tables for suffix, main in table.items()}


def _module(name: str) -> ModuleType:
    if name not in FORMATS:
        raise UserError(f"There is no format {name!r}. {suggest(name, FORMATS)}")
    return importlib.import_module(f"eventjax.corpora.{FORMATS[name].module}")


def _documents(
    path: Path,
    format: str | None,
    label_column: str | None,
    in_pieces: bool,
    without: Collection[Path] = (),
) -> Iterator[Document]:
    chosen = _module(format) if format else None
    unread = Unread()
    paths = _files(path, without, unread) if path.is_dir() else [path]
    names = folders.names(path, paths)
    for file in paths:
        unopened = Source(file, "", label_column, unread=unread, name=names.get(file))
        for document in _read_file(unopened, chosen, in_pieces):
            check_lengths(document, unopened.origin)
            yield document
    unread.report(path)


def _files(folder: Path, without: Collection[Path], unread: Unread) -> list[Path]:
    paths = [path for path in folders.files(folder, companions(), unread) if path not in without]
    if not paths:
        raise UserError(f"The folder {folder} holds no data files. Check the path.")
    # Where there are only skeletons, their reader says how to get the words.
    kept = [path for path in paths if not duplicates.is_skeleton(path)] or paths
    unread.count("_skel files, whose words are masked", len(paths) - len(kept))
    return kept


def _read_file(unopened: Source, chosen: ModuleType | None, in_pieces: bool) -> Iterable[Document]:
    rest = unopened.pieces()
    try:
        first = next((piece for piece in rest if piece.head), None)
    except NotText as error:
        unsupported.refuse_binary(replace(unopened, text=error.data.decode("latin-1")))
        raise
    if first is None:
        return _read_blank(unopened, chosen)
    reader = chosen or _recognise(first)
    if in_pieces and hasattr(reader, "read_pieces"):
        return reader.read_pieces(first, rest)
    pieces = chain([first], rest)
    if in_pieces and hasattr(reader, "streams") and reader.streams(first):
        return chain.from_iterable(map(reader.read, pieces))
    return reader.read(Source.join(pieces))


def _read_blank(source: Source, chosen: ModuleType | None) -> list[Document]:
    """A blank file holds nothing, unless it is one of a document's several files."""
    for reader in [chosen] if chosen else map(_module, FORMATS):
        if hasattr(reader, "COMPANIONS") and reader.recognises(source):
            return [document for document in reader.read(source) if document.sentences]
    return []


def _recognise(source: Source) -> ModuleType:
    """By the first records, or else by the suffix, whose reader will say what is wrong."""
    unsupported.refuse(source)
    suffix = plain_suffix(source.path)
    by_records = (name for name in FORMATS if name != "text" and _module(name).recognises(source))
    by_suffix = (name for name, entry in FORMATS.items() if suffix in entry.suffixes)
    name = next(chain(by_records, by_suffix), None if suffix else "text")
    if name is None:
        remedy = f"Pass --format with one of: {', '.join(sorted(FORMATS))}."
        raise source.error(1, f"{source.head[0][:80]!r} begins no format that is known. {remedy}")
    return _module(name)


def _layers(document: Document) -> set[str]:
    found = {name for name in LAYERS if any(getattr(s, name) for s in document.sentences)}
    return found | {"labels"} if document.labels else found
