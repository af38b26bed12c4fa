"""`eventjax convert`: any readable format to a writable one."""

import argparse

from eventjax.commands import destination
from eventjax.corpora import formats
from eventjax.corpora.output import held_back
from eventjax.document import as_gold


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a file, a folder, or - for standard input")
    parser.add_argument("--output", metavar="FILE", help=destination.HELP)
    parser.add_argument(
        "--to",
        choices=destination.FORMATS,
        help="the output's format (default: by suffix, or jsonl)",
    )
    parser.add_argument(
        "--as-gold", action="store_true", help="let what a model wrote count as annotation"
    )
    formats.add_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    write = destination.writer(arguments.output, arguments.file, arguments.to)
    documents = destination.read_input(arguments.file, arguments)
    with held_back():  # or `> FILE` could be left half written, or be read as it grows
        write(map(as_gold, documents) if arguments.as_gold else documents)
