"""A sweep from start to finish, for the command planned and for Python."""

import logging
from collections.abc import Sequence
from pathlib import Path

from eventjax import workdir as workdirs
from eventjax.errors import UserError
from eventjax.sweeps.inputs import gather
from eventjax.sweeps.plan import Grid, Plan, make_plan
from eventjax.sweeps.runs import Run, identity, row_folder
from eventjax.sweeps.summary import Table, summarise

log = logging.getLogger(__name__)


def sweep(
    config: str | Path,
    workdir: str | Path,
    overrides: Sequence[str] = (),
    grid: Grid | None = None,
    seeds: Sequence[int] = (),
) -> Table:
    """Trains what is not finished, and returns the table. A run that fails has an `error` there.

    `config` is the path or name of a config or study, and `overrides` are `--config.FIELD=VALUE`.
    """
    if "://" in str(workdir):
        raise UserError(f"A sweep's workdir must be a local folder, and {workdir} is an address.")
    plan, folder = make_plan(str(config), overrides, grid or {}, seeds), Path(workdir).expanduser()
    materials = list(gather(planned.config for planned in plan.rows))
    with workdirs.locked(folder):
        rows: dict[str, list[Run]] = {}  # rows that come to the same share their runs
        digests = list(map(identity, plan.rows, materials))
        for planned, material, digest in zip(plan.rows, materials, digests, strict=True):
            if digest not in rows:
                home = row_folder(folder, planned, digest)
                rows[digest] = [Run.open(planned, material, home, seed) for seed in plan.seeds]
        _finish([run for runs in rows.values() for run in runs], plan)
    return summarise(plan, [rows[digest] for digest in digests])


def _finish(runs: list[Run], plan: Plan) -> None:
    waiting = [run for run in runs if run.result is None]
    log.info(f"{len(runs) - len(waiting):,} of the sweep's {len(runs):,} runs are finished.")
    for note in plan.notes if waiting else ():  # now, while it is cheap to start again
        log.info(note)
    for number, run in enumerate(waiting, 1):
        log.info(f"\nRun {number} of {len(waiting)}: {run.workdir}")
        run.finish()
        if run.error:
            log.info(run.error)
