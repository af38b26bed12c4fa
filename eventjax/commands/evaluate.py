"""`eventjax evaluate --model DIR [--model DIR ...] FILE [--json]`"""

import argparse

from eventjax.commands import gold as gold_file
from eventjax.commands import options
from eventjax.corpora.placement import usual_layer
from eventjax.errors import UserError
from eventjax.model.evaluation import evaluate
from eventjax.reports.tables import print_scores


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_models_and_file(parser)
    gold_file.add_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print JSON in place of tables")


def run(arguments: argparse.Namespace) -> None:
    chain = options.load_models(arguments)
    arguments.layer = arguments.layer or usual_layer([task.name for task in chain.layers.values()])
    gold = gold_file.read(arguments.file, arguments)
    if not (scores := evaluate(chain, gold, arguments.min_score)):
        layers = " or ".join(chain.layers)
        raise UserError(
            f"{arguments.file} has no gold {layers} to score against. "
            "Give an annotated file, or use `predict`."
        )
    print_scores(scores, arguments.json)
