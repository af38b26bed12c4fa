"""`eventjax score GOLD PREDICTED`"""

import argparse

from eventjax.commands import gold as gold_file
from eventjax.corpora import formats
from eventjax.document import Document, only_gold, only_predicted
from eventjax.errors import UserError
from eventjax.reports.tables import print_scores
from eventjax.scoring.documents import SCORERS, has_layer, score


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="the annotated file or folder")
    parser.add_argument("predicted", metavar="PREDICTED", help="predictions for the same text")
    parser.add_argument("--json", action="store_true", help="print JSON in place of tables")
    gold_file.add_arguments(parser)
    formats.add_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    gold = gold_file.read(arguments.gold, arguments)
    predicted = formats.read_arguments(arguments.predicted, arguments)
    scores = score(gold, predicted)
    if not scores:
        gold, predicted = only_gold(gold), only_predicted(predicted)
        raise UserError(
            f"There is nothing to score: {arguments.gold} has {_layers(gold)} and "
            f"{arguments.predicted} has {_layers(predicted)}. Give two files that share a layer."
        )
    print_scores(scores, arguments.json)


def _layers(documents: list[Document]) -> str:
    return ", ".join(layer for layer in SCORERS if has_layer(documents, layer)) or "no annotation"
