"""From a config, its study and a grid to the checked settings of every row."""

import math
import runpy
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from eventjax.components import Config
from eventjax.config import built_in_defaults, refuse_unused, resolve
from eventjax.config_files import blaming, load_config, locate, parse_overrides, shipped_values
from eventjax.errors import UserError
from eventjax.sweeps.study import Row, Study

MAX_RUNS = 1000

Grid = Mapping[str, Sequence[Any]]


@dataclass(frozen=True)
class PlannedRow:
    """One row of the table."""

    name: str  # in its study; empty in a plain grid
    changes: dict[str, Any]
    config: Config
    published: float | None
    follows: bool  # its baseline is the row before it

    def value(self, name: str) -> Any:
        return (built_in_defaults() | self.config.values | self.config.resolved).get(name)


@dataclass
class Plan:
    seeds: list[int]
    rows: list[PlannedRow] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)  # the fields that tell the rows apart
    source: str = ""
    notes: list[str] = field(default_factory=list)


def make_plan(name: str, overrides: Sequence[str], grid: Grid, seeds: Sequence[int]) -> Plan:
    config, given = load_config(name, overrides), parse_overrides(overrides)
    axes = {key: list(dict.fromkeys(values)) for key, values in grid.items()}
    seeds = list(dict.fromkeys([*seeds, *axes.pop("seed", ())]))
    for key in given.keys() & {*axes, *(["seed"] if seeds else [])}:
        raise UserError(f"--config.{key} fixes {key}, which the sweep varies. Leave out either.")
    for key in (key for key, values in axes.items() if not values):
        raise UserError(f"The grid has no value for {key}. Give one or more.")
    plan = Plan(seeds or [config.seed])
    cells = math.prod(map(len, axes.values()))
    _check_size(cells, plan.seeds)
    for values in product(*axes.values()):
        cell = dict(zip(axes, values, strict=True))
        with config.unlocked(), config.ignore_type():
            config.update(cell)
        study = load_study(name, config) or Study([Row("")])
        _check_size(cells * len(study.rows), plan.seeds)
        base, quick = dict(config.items()), {}
        if config.data == "sample":
            quick = {
                key: value for key, value in study.on_sample.items() if key not in given | cell
            }
        planned_rows = list(_planned_rows(study, base | quick, cell))
        plan.rows += planned_rows
        plan.source = study.source
        plan.notes += [*study.notes, *_exceptions(planned_rows, given)]
        if quick:
            plan.notes.append(f"On the sample, the study has a quick schedule: {describe(quick)}.")
    for seed in plan.seeds:
        resolve(plan.rows[0].config.values | {"seed": seed})  # checks it
    # A row of a shipped study may set what only other inputs would use.
    own = [row.changes for row in plan.rows if row.name and shipped_values(config)]
    refuse_unused([row.config for row in plan.rows], shipped_values(config), *own)
    names = dict.fromkeys(name for row in plan.rows for name in row.config.in_effect)
    varied = (name for name in names if len({row.value(name) for row in plan.rows}) > 1)
    plan.columns, plan.notes = list(dict.fromkeys([*axes, *varied])), [*dict.fromkeys(plan.notes)]
    return plan


def load_study(name: str, config: Any) -> Study | None:
    """What the file's `get_study` makes of a config, if it has one."""
    path, _ = locate(name)
    with blaming(path):
        get_study = runpy.run_path(str(path)).get("get_study")
        if get_study is None:
            return None
        if not isinstance(study := get_study(config), Study):
            raise UserError("get_study(config) must return a Study of eventjax.sweeps.study.")
        return study


def describe(changes: Mapping[str, Any]) -> str:
    return ", ".join(f"{key}={value}" for key, value in changes.items())


def _check_size(rows: int, seeds: list[int]) -> None:
    if rows * len(seeds) > MAX_RUNS:
        raise UserError(
            f"The sweep has {rows * len(seeds):,} runs ({rows:,} rows, each with {len(seeds):,} "
            f"seeds), and the limit is {MAX_RUNS:,}. Give fewer values or seeds."
        )


def _planned_rows(study: Study, base: dict[str, Any], cell: dict[str, Any]) -> Iterator[PlannedRow]:
    """A row's own changes win over the config's fields."""
    earlier: dict[str, Any] = {}
    for number, row in enumerate(study.rows):
        for key in row.changes.keys() & cell:
            raise UserError(f"The study's rows vary {key} already. Leave it out of the grid.")
        own = {**earlier, **row.changes}
        # None hands a field back to the config.
        own = {key: value for key, value in own.items() if value is not None}
        try:
            config = resolve(base | own)
        except UserError as error:
            place = ", ".join(filter(None, (row.name, describe(cell))))
            raise UserError(f"In the row {place}: {error}" if place else str(error)) from None
        yield PlannedRow(
            row.name, cell | own, config, row.published, study.cumulative and number > 0
        )
        if study.cumulative:
            earlier = own


def _exceptions(planned_rows: list[PlannedRow], given: dict[str, Any]) -> Iterator[str]:
    """Names the rows that an override does not reach, and refuses one that reaches none."""
    for key in given:
        kept = [planned.name for planned in planned_rows if key in planned.changes]
        if len(kept) == len(planned_rows):
            raise UserError(
                f"--config.{key} would undo the study: every row sets its own {key}. "
                "Leave it out, or copy the study's file and change its rows."
            )
        if kept:
            yield f"--config.{key} leaves out the rows that set their own: {'; '.join(kept)}."
