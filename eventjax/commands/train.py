"""`eventjax [train] --config CONFIG [--workdir DIR] [--config.FIELD=VALUE ...]`"""

import argparse
import logging
import re
import shlex
import sys
from pathlib import Path

from eventjax.commands import options
from eventjax.config import Fields, resolve
from eventjax.config_files import load_config, short_name
from eventjax.corpora.splits import SAMPLE
from eventjax.recipes.choice import CLASSICAL
from eventjax.reports.tables import print_metrics
from eventjax.runs import train
from eventjax.runtime import keep_freed_memory

log = logging.getLogger(__name__)

REAL_CORPORA = {"frames": "propbank_ewt", "triggers": "litbank", "relations": "semeval2010_task8"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_config(parser)
    parser.add_argument("--workdir", metavar="DIR", help="the run's folder (runs/CONFIG-DATA)")


def run(arguments: argparse.Namespace) -> None:
    keep_freed_memory()
    config = load_config(arguments.config, arguments.overrides)
    corpus = re.sub(r"[^\w.-]+", "_", Path(config.data).resolve().name)
    workdir = arguments.workdir or f"runs/{short_name(arguments.config)}-{corpus}"
    print_metrics(train(config, workdir), config.task.split(",")[-1])
    sys.stdout.flush()
    _say_what_next(arguments.config, config, workdir)


def _say_what_next(config: str, settings: Fields, workdir: str) -> None:
    program, on_sample = f"{_path(sys.executable)} -m eventjax.main", settings.data == "sample"
    file = _path(SAMPLE / "test.txt") if on_sample else "FILE"
    log.info(f"\nThe report is {workdir.rstrip('/')}/report.html. To label a file:")
    modules = dict.fromkeys(name.partition(":")[0] for name in resolve(settings).outside)
    allowed = "".join(f" --allow {module}" for module in modules)
    log.info(f"  {program} predict --model {shlex.quote(workdir)}{allowed} {file}")
    if on_sample:
        log.info("The sample is model-written and model-labelled: its scores only show that the")
        log.info("program runs. To train on a real corpus (or give a folder of your own):")
        data = REAL_CORPORA.get(settings.task, "FOLDER")
        vectors = "" if settings.model in CLASSICAL else " --config.vectors=glove-wiki-gigaword-300"
        log.info(f"  {program} --config {shlex.quote(config)} --config.data={data}{vectors}")


def _path(path: str | Path) -> str:
    path, here = Path(path), Path.cwd()
    return shlex.quote(str(path.relative_to(here) if path.is_relative_to(here) else path))
