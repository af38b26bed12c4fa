"""Where a command's documents go: a file of data, a table, a page, or the terminal."""

import argparse
import logging
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from eventjax.corpora import folders, formats, guard, output
from eventjax.corpora.source import plain_suffix
from eventjax.document import Document
from eventjax.errors import UserError

log = logging.getLogger(__name__)

HELP = "its suffix chooses the format: .csv is a table, .html a page (default: standard output)"
FORMATS = [*formats.WRITERS, "csv"]
_FOR_PEOPLE = {".csv": "csv", ".html": "html", ".htm": "html"}
_RUN_FILES = (
    *("model", "checkpoints", "predicates", "ends"),
    *("run.json", "config.json", "metrics.json", "history.jsonl", "report.html"),
)


def writer(
    path: str | None, source: str, format: str | None = None, models: Sequence[str] = ()
) -> Callable[[Iterable[Document]], None]:
    """Refuses now, before long work, an output that cannot be written or would do harm.

    `source` is the input, and `models` the workdirs of any models that label it.
    """
    if models and path is None and sys.stdout.isatty():
        from eventjax.reports.terminal import show

        return show
    if path is None or path == "-":
        return lambda documents: _write(documents, None, format)
    output.check(path)
    chosen = format or _format_of(path)
    guard.refuse_replacing(path, [source, *(file for model in models for file in run_files(model))])
    if models and chosen != "jsonl":  # which alone can mark them
        guard.refuse_joining(path, "predictions", "Put .pred in its name, or write it elsewhere.")
    elif chosen == "csv":
        guard.refuse_joining(path, "rows", "Write it outside the corpus's folder.")

    def write(documents: Iterable[Document]) -> None:
        _write(documents, path, chosen)
        guard.stamp(path, source)

    return write


def read_input(path: str, arguments: argparse.Namespace) -> Iterator[Document]:
    """Streams a file, or a folder less the outputs that were written into it."""
    source = Path(path)
    files = list(folders.files(source, formats.companions())) if source.is_dir() else []
    earlier = set(filter(guard.is_earlier_output, files))
    if not earlier or len(earlier) == len(files):
        return formats.stream_arguments(source, arguments)
    for file in sorted(earlier):
        log.info(f"{file} is an earlier output, and is not read.")
    return formats.stream_arguments(source, arguments, without=earlier)


def run_files(workdir: str | Path) -> list[Path]:
    """What training wrote. The user's own files may lie beside these."""
    return [Path(workdir).expanduser() / name for name in _RUN_FILES]


def _format_of(path: str) -> str:
    try:
        return _FOR_PEOPLE.get(plain_suffix(Path(path))) or formats.check_output(path)
    except UserError as error:
        raise UserError(f"{error} Or with .csv for a table, or .html for a page.") from None


def _write(documents: Iterable[Document], path: str | None, format: str | None) -> None:
    if format == "html":
        from eventjax.reports.page import write_page

        with output.opened(path) as stream:
            write_page(documents, stream)
    elif format == "csv":
        from eventjax.reports.rows import write_table

        with output.opened(path) as stream:
            write_table(documents, stream)
    else:
        formats.write(documents, path, format)
