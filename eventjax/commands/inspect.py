"""`eventjax inspect DATA`"""

import argparse
import json
from pathlib import Path

from eventjax.corpora import formats
from eventjax.corpora.membership import has_splits
from eventjax.corpora.splits import load_splits
from eventjax.document import Document
from eventjax.features.vectors import Vectors
from eventjax.reports.corpus import describe
from eventjax.reports.corpus_tables import print_description


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="a config's `data`, or any file or folder")
    parser.add_argument("--vectors", help="a file or a gensim-data name, to measure its coverage")
    parser.add_argument("--seed", type=int, default=0, help="draws dev, if DATA has none")
    parser.add_argument("--json", action="store_true", help="print JSON in place of tables")
    formats.add_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    splits = _read(arguments)
    description = describe(splits, Vectors.open(arguments.vectors) if arguments.vectors else None)
    if arguments.json:
        print(json.dumps(description, indent=2, ensure_ascii=False))
    else:
        print_description(description)


def _read(arguments: argparse.Namespace) -> dict[str, list[Document]]:
    if _is_unsplit(arguments.data):
        return {"all": formats.read_arguments(arguments.data, arguments)}
    reading = arguments.format, arguments.label_column
    splits = load_splits(arguments.data, arguments.seed, *reading, layer=arguments.layer)
    return {name: documents for name, documents in vars(splits).items() if documents}


def _is_unsplit(data: str) -> bool:
    path = Path(data)
    if path.is_dir():
        return not has_splits(path)
    return data == "-" or path.exists()
