"""The annotated file that `score` and `evaluate` judge by."""

import argparse
import logging

from eventjax.commands.destination import read_input
from eventjax.document import Document, as_gold

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--as-gold", action="store_true", help="score against layers that a model wrote, too"
    )


def read(path: str, arguments: argparse.Namespace) -> list[Document]:
    documents = list(read_input(path, arguments))
    if arguments.as_gold:
        return list(map(as_gold, documents))
    if layers := sorted({layer for document in documents for layer in document.predicted or ()}):
        log.warning(
            f"A model wrote the {', '.join(layers)} of {path}, so they are not gold. "
            "To score against them, pass --as-gold."
        )
    return documents
