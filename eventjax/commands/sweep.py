"""`eventjax sweep --config CONFIG [--grid FIELD=A,B ...] [--seeds 0 1 2] [--output FILE]`"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from eventjax.commands import destination, options
from eventjax.config import defaults
from eventjax.config_files import parse_value, short_name
from eventjax.corpora import guard
from eventjax.corpora.membership import split_of
from eventjax.errors import UserError
from eventjax.runtime import keep_freed_memory
from eventjax.sweeps import output
from eventjax.sweeps.plan import Plan, make_plan
from eventjax.sweeps.summary import failures
from eventjax.sweeps.sweep import sweep


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_config(parser)
    many: dict[str, Any] = {"action": "extend", "nargs": "+", "default": []}
    parser.add_argument("--grid", metavar="FIELD=A,B", help="a field's values to try", **many)
    parser.add_argument("--seeds", metavar="SEED", help="each row's seeds (the config's)", **many)
    parser.add_argument("--workdir", metavar="DIR", help="the sweep's folder (runs/sweep-CONFIG)")
    parser.add_argument("--json", action="store_true", help="print JSON in place of the table")
    parser.add_argument("--output", metavar="FILE", help="also write a .md, .csv or .json file")


def run(arguments: argparse.Namespace) -> None:
    keep_freed_memory()
    grid = _grid(arguments.grid)
    words = " ".join(arguments.seeds).replace(",", " ").split()
    seeds = [parse_value("seed", word, "a ") for word in words]
    workdir = arguments.workdir or f"runs/sweep-{short_name(arguments.config)}"
    file = Path(arguments.output).expanduser() if arguments.output else None
    if file:
        output.check_output(file, Path(workdir).expanduser())
        plan = make_plan(arguments.config, arguments.overrides, grid, seeds)
        guard.refuse_replacing(file, {Path(arguments.config), *_inputs(plan, workdir)})
        guard.refuse_joining(file, "table", "Choose another name.")
    table = sweep(arguments.config, workdir, arguments.overrides, grid, seeds)
    if file:
        output.write(table, file)
    print(output.as_json(table) if arguments.json else output.as_text(table), flush=True)
    if failed := failures(table):
        raise UserError(f"{len(failed)} of the runs failed. The same command tries them again.")


def _inputs(plan: Plan, workdir: str) -> Iterator[Path]:
    """All that the sweep reads, with its own runs."""
    for run in Path(workdir).expanduser().glob("*/seed*"):
        yield from destination.run_files(run)
    for settings in (defaults(**row.config.values) for row in plan.rows):
        yield from (p for p in Path(settings.data).expanduser().glob("*") if split_of(p.name))
        places = settings.vectors, settings.encoder, settings.pool
        yield from (Path(place).expanduser() for place in places if place)
        if settings.init_from:
            yield from destination.run_files(settings.init_from)


def _grid(words: list[str]) -> dict[str, list[Any]]:
    """A word with no field adds values to the field before it, as in `hidden=32, 64`."""
    grid: dict[str, list[Any]] = {}
    field = None
    for word in words:
        values = word
        if "=" in word:
            field, values = word.removeprefix("config.").split("=", 1)
        if field is None:
            raise UserError(f"--grid {word} has no values. Write --grid {word}=A,B,C.")
        texts = values.removesuffix(",").split(",")
        grid.setdefault(field, []).extend(parse_value(field, x.strip(), "--grid ") for x in texts)
    return grid
