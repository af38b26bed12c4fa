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
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from eventjax.corpora import (
    arrow,
    duplicates,
    folders,
    long_documents,
    output,
    records,
    unsupported,
)
from eventjax.corpora.brief import brief
from eventjax.corpora.jsonl import LAYERS
from eventjax.corpora.placement import CHOICES, Placement
from eventjax.corpora.source import NotText, Source, plain_suffix, whole_lines
from eventjax.corpora.unread import Unread
from eventjax.document import Document, check_lengths
from eventjax.errors import UserError, suggest
from eventjax.text.tokens import MAX_WORD_CHARACTERS, check_word

log = logging.getLogger(__name__)


class Format(NamedTuple):
    module: str
    suffixes: tuple[str, ...] = ()  # choose the writer, and the reader if the records do not
    writes: tuple[str, ...] | None = None  # the layers that its writer keeps
    plain: bool = False  # whether its spans state no layer


# In the order in which they are tried, the most particular first.
FORMATS = {
    "brat": Format("brat"),
    "ace": Format("ace"),
    "disasters": Format("disasters", (".xml",)),
    "notes": Format("notes"),
    "wiki": Format("wiki"),
    "webanno": Format("exports.webanno", plain=True),
    "label_studio": Format("exports.label_studio", plain=True),
    "prodigy": Format("exports.prodigy", plain=True),
    "doccano": Format("exports.doccano", plain=True),
    "maven": Format("maven"),
    "oneie": Format("oneie"),
    "rams": Format("rams"),
    "dygie": Format("dygie"),
    "tokens": Format("tokens", plain=True),
    "texts": Format("texts"),
    "jsonl": Format("jsonl", (".jsonl", ".json", ".ndjson"), writes=(*LAYERS, "labels")),
    "causal_news": Format("causal_news"),
    "semeval": Format("semeval"),
    "answers": Format("answers", (".answers",), writes=("relations",)),
    "conllu": Format("conllu", (".conllu",), plain=True),
    "conll2012": Format("conll2012"),
    "propbank": Format("propbank", (".gold_conll",)),
    "props": Format("conll2005", (".props",), writes=("frames",)),
    "csv": Format("table", (".csv",), plain=True),
    "conll": Format(
        "conll", (".conll", ".tsv", ".bio", ".iob", ".iob2"), writes=("triggers",), plain=True
    ),
    "text": Format("raw", (".txt", ".text", ".md"), writes=()),
}
WRITERS = [name for name, entry in FORMATS.items() if entry.writes is not None]


class _Reading(NamedTuple):
    format: str | None
    label_column: str | None
    placement: Placement
    in_pieces: bool = False
    without: Collection[Path] = ()


def read(
    path: str | Path | arrow.Dataset,
    format: str | None = None,
    label_column: str | None = None,
    layer: str | None = None,
) -> list[Document]:
    """The documents in a file, a folder, "-" for standard input, or a Hugging Face dataset.

    `layer` is where plain spans go: triggers, which is the default, entities or events.
    """
    return read_together([path], format, label_column, layer)[0]


def read_together(
    paths: Iterable[str | Path | arrow.Dataset],
    format: str | None = None,
    label_column: str | None = None,
    layer: str | None = None,
) -> list[list[Document]]:
    """Reads the parts of one corpus, so that a label goes to the same layer in all."""
    reading = _Reading(format, label_column, Placement(layer or "triggers"))
    # Documents hold no cycles, and looking for some as they pile up takes as long as reading.
    collecting = gc.isenabled()
    gc.disable()
    try:
        parts = [list(_documents(path, reading)) for path in paths]
    finally:
        if collecting:
            gc.enable()
    reading.placement.finish()
    return parts


def stream(
    path: str | Path | arrow.Dataset,
    format: str | None = None,
    label_column: str | None = None,
    layer: str | None = None,
    without: Collection[Path] = (),
) -> Iterator[Document]:
    """Like `read`, but holds one file at a time, and of JSONL or Wikipedia only a piece.

    `without` holds files of a folder that are not to be read.
    """
    reading = _Reading(format, label_column, Placement(layer or "triggers"), True, without)
    return reading.placement.when_placed(_documents(path, reading))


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
        writer = long_documents if name == "jsonl" else _module(name)
        writer.write(watched(), text)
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
        help="where the tags or labels are: a column's number from 1, its header, or a JSON field",
    )
    parser.add_argument(
        "--layer",
        choices=CHOICES,
        help="what tags and annotation tools' spans are (default: triggers); "
        "events reads each link as a trigger's argument",
    )


def read_arguments(path: str | Path, arguments: argparse.Namespace) -> list[Document]:
    return read(path, arguments.format, arguments.label_column, arguments.layer)


def stream_arguments(
    path: str | Path, arguments: argparse.Namespace, without: Collection[Path] = ()
) -> Iterator[Document]:
    return stream(path, arguments.format, arguments.label_column, arguments.layer, without)


def companions() -> dict[str, str]:
    tables = (getattr(_module(name), "COMPANIONS", {}) for name in FORMATS)
    return {suffix: main for table in tables for suffix, main in table.items()}


def _module(name: str) -> ModuleType:
    if name not in FORMATS:
        raise UserError(f"There is no format {name!r}. {suggest(name, FORMATS)}")
    return importlib.import_module(f"eventjax.corpora.{FORMATS[name].module}")


def _documents(given: str | Path | arrow.Dataset, reading: _Reading) -> Iterator[Document]:
    if reading.format:
        _module(reading.format)  # an unknown one is refused even for an empty file
    if isinstance(given, Mapping):
        raise UserError('Cannot read a dict of splits at once. Give one, such as data["train"].')
    dataset = given if isinstance(given, arrow.Dataset) else None
    path = Path(arrow.name_of(given) if isinstance(given, arrow.Dataset) else given)
    unread = Unread()
    paths = _files(path, reading.without, unread) if dataset is None and path.is_dir() else [path]
    names = folders.names(path, paths)
    for file in paths:
        unopened = Source(file, "", reading.label_column, unread=unread, name=names.get(file))
        unopened.placement = reading.placement
        if dataset is not None:
            chunks = arrow.dataset_chunks(dataset, unopened)
        else:
            chunks = arrow.file_chunks(unopened) if arrow.is_table(file) else unopened.chunks()
        for document in _read_file(unopened, chunks, reading):
            _check_sizes(document, unopened.origin)
            yield document
    unread.report(path)


def _check_sizes(document: Document, origin: str) -> None:
    check_lengths(document, origin)
    for number, sentence in enumerate(document.sentences, 1):
        if len("".join(sentence.tokens)) > MAX_WORD_CHARACTERS:  # quicker than measuring each
            try:
                check_word(max(sentence.tokens, key=len))
            except UserError as error:
                place = f"sentence {number} of document {brief(document.id)}"
                raise UserError(f"{origin}, {place}: {error}") from None


def _files(folder: Path, without: Collection[Path], unread: Unread) -> list[Path]:
    paths = [path for path in folders.files(folder, companions(), unread) if path not in without]
    if not paths:
        raise UserError(f"The folder {folder} holds no data files. Check the path.")
    # Where there are only skeletons, their reader says how to get the words.
    kept = [path for path in paths if not duplicates.is_skeleton(path)] or paths
    unread.count("_skel files, whose words are masked", len(paths) - len(kept))
    return kept


def _read_file(unopened: Source, chunks: Iterator[Source], reading: _Reading) -> Iterable[Document]:
    try:
        first = next((chunk for chunk in chunks if chunk.head), None)
    except NotText as error:
        unsupported.refuse_binary(replace(unopened, text=error.data.decode("latin-1")))
        raise
    if first is None:
        return _read_blank(unopened, reading.format)
    if first.unfinished and reading.format != "text" and records.is_json(first):
        first = next(whole_lines(chain([first], chunks)))  # half a record tells nothing
    name = reading.format or _recognise(first)
    chunks = chain([first], chunks)
    pieces = chunks if name == "text" else whole_lines(chunks)
    documents = _read_pieces(_module(name), pieces, reading.in_pieces)
    return map(reading.placement.place, documents) if FORMATS[name].plain else documents


def _read_pieces(reader: ModuleType, rest: Iterator[Source], in_pieces: bool) -> Iterable[Document]:
    first = next(rest)
    if in_pieces and hasattr(reader, "read_pieces"):
        return reader.read_pieces(first, rest)
    pieces = chain([first], rest)
    if in_pieces and hasattr(reader, "streams") and reader.streams(first):
        return chain.from_iterable(map(reader.read, pieces))
    return reader.read(Source.join(pieces))


def _read_blank(source: Source, format: str | None) -> list[Document]:
    """A blank file holds nothing, unless it is one of a document's several files."""
    for reader in map(_module, [format] if format else FORMATS):
        if hasattr(reader, "COMPANIONS") and reader.recognises(source):
            return [document for document in reader.read(source) if document.sentences]
    return []


def _recognise(source: Source) -> str:
    """By the first records, or else by the suffix, whose reader will say what is wrong."""
    unsupported.refuse(source)
    suffix = plain_suffix(source.path)
    by_records = (name for name in FORMATS if name != "text" and _module(name).recognises(source))
    by_suffix = (name for name, entry in FORMATS.items() if suffix in entry.suffixes)
    name = next(chain(by_records, by_suffix), None if suffix else "text")
    if name is None:
        remedy = f"Pass --format with one of: {', '.join(sorted(FORMATS))}."
        raise source.error(1, f"{source.head[0][:80]!r} begins no format that is known. {remedy}")
    return name


def _layers(document: Document) -> set[str]:
    found = {name for name in LAYERS if any(getattr(s, name) for s in document.sentences)}
    return found | {"labels"} if document.labels else found
