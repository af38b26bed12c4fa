"""Options that several commands share."""

import argparse

from eventjax.corpora import formats
from eventjax.model.predictor import Chain
from eventjax.recipes.loading import load
from eventjax.runtime import keep_freed_memory


def add_config(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--config",
        required=True,
        help="a config's path or name, such as db_lstm8 or configs/db_lstm8.py:paper",
    )
    parser.epilog = "--config.FIELD=VALUE changes a field, as in --config.data=FOLDER."


def add_models_and_file(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        required=True,
        action="append",
        metavar="DIR",
        help="a trained run's workdir; give several to chain them",
    )
    parser.add_argument(
        "--allow", action="append", default=[], metavar="MODULE", help="let a model import this"
    )
    parser.add_argument("file", metavar="FILE", help="a file, a folder, or - for standard input")
    parser.add_argument(
        "--min-score",
        type=float,
        default=0.0,
        metavar="P",
        help="leave out what is less probable than this, from 0 to 1",
    )
    formats.add_arguments(parser)


def load_models(arguments: argparse.Namespace) -> Chain:
    keep_freed_memory()
    return Chain(load(workdir, arguments.allow) for workdir in arguments.model)
