"""Where a command's documents go: a file of data, a page, or the terminal."""

import argparse
import logging
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from eventjax.corpora import folders, formats, guard, output
from eventjax.document import Document

log = logging.getLogger(__name__)

HELP = "its suffix chooses the format, and .html draws the result (default: standard output)"
_RUN_FILES = (
    *("model", "checkpoints", "predicates"),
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
        return lambda documents: formats.write(documents, None, format)
    is_page = not format and Path(path).suffix.lower() in (".html", ".htm")
    output.check(path)
    chosen = None if is_page else formats.check_output(path, format)
    guard.refuse_replacing(path, [source, *(file for model in models for file in run_files(model))])
    if models and chosen != "jsonl":  # which alone can mark them
        guard.refuse_joining(path, "predictions", "Put .pred in its name, or write it elsewhere.")

    def write(documents: Iterable[Document]) -> None:
        if is_page:
            _draw(path, documents)
        else:
            formats.write(documents, path, chosen)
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


def _draw(path: str, documents: Iterable[Document]) -> None:
    from eventjax.reports.page import write_page

    with output.opened(path) as stream:
        write_page(documents, stream)
