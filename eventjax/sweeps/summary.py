"""From a sweep's runs to its table, as plain data: means, the best by dev, and paired tests."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean, stdev
from typing import Any

from eventjax.config import built_in_defaults
from eventjax.scoring.significance import RESAMPLES, paired_test, resample
from eventjax.sweeps.plan import Plan, PlannedRow
from eventjax.sweeps.runs import Run, package_code

Table = dict[str, Any]  # docs/sweeps.md describes it

SCORE_NAMES = {"f1": "micro F1", "macro_f1": "macro F1"}


def summarise(plan: Plan, runs: list[list[Run]]) -> Table:
    """`runs` has, for each of the plan's rows, a run for each seed."""
    rows = [
        _row(number, planned, plan.columns, its_runs)
        for number, (planned, its_runs) in enumerate(zip(plan.rows, runs, strict=True), 1)
    ]
    on_dev, on_test = _comparable(runs, "dev"), _comparable(runs, "test")
    for group in on_dev:
        # A mean that lacks its diverged seeds would flatter its row.
        whole = [rows[index] for index in group if all(run.result for run in runs[index])]
        if whole and (len(group) > 1 or len(rows) == 1):
            max(whole, key=lambda row: row["dev"]["mean"])["best"] = True
    for group in on_test:
        for index, baseline, test in _paired_tests(group, plan.rows, runs):
            rows[index]["paired"] = {"baseline": baseline + 1, **test}
    notes = [*_legend(plan, rows, max(len(on_dev), len(on_test))), *_caveats(runs), *plan.notes]
    return {"seeds": plan.seeds, "source": plan.source, "rows": rows, "notes": notes}


def failures(table: Table) -> list[str]:
    return [
        f"Row {row['row']}, seed {run['seed']} failed: {run['error']}"
        for row in table["rows"]
        for run in row["runs"]
        if run["error"]
    ]


def _row(number: int, planned: PlannedRow, columns: list[str], runs: list[Run]) -> dict[str, Any]:
    results, metric = [run.result for run in runs if run.result], planned.config["select_by"]
    return {
        "row": number,
        "name": planned.name,
        "settings": {name: planned.value(name) for name in columns},
        "score": SCORE_NAMES.get(metric, f"{metric.replace('_', ' ')} F1"),
        "parameters": results[0].parameters if results else None,
        "dev": _spread([result.dev for result in results]),
        "test": _spread([result.test for result in results if result.test is not None]),
        "best": False,
        "paired": None,
        "published": None if planned.published is None else round(planned.published / 100, 6),
        "runs": [
            {
                "seed": run.config["seed"],
                "workdir": str(run.workdir),
                "dev": run.result and run.result.dev,
                "test": run.result and run.result.test,
                "error": run.error,
            }
            for run in runs
        ],
    }


def _spread(scores: list[float]) -> dict[str, float | None] | None:
    if not scores:
        return None
    return {"mean": fmean(scores), "std": stdev(scores) if len(scores) > 1 else None}


def _comparable(runs: list[list[Run]], split: str) -> list[list[int]]:
    """The rows, grouped by what they score on a split, and how."""
    groups = defaultdict(list)
    for index, (run, *_) in enumerate(runs):
        measure = tuple(map(run.config.resolved.get, ("task", "relation", "select_by")))
        if run.config.outside.keys() & set(run.config["task"].split(",")):
            # The fields of a task of the user's own may change its gold.
            own = run.config.resolved.keys() - built_in_defaults().keys()
            measure += tuple(run.config[name] for name in sorted(own))
        groups[measure, run.material.contents[split]].append(index)
    return list(groups.values())


def _paired_tests(
    group: list[int], planned_rows: list[PlannedRow], runs: list[list[Run]]
) -> Iterator[tuple[int, int, dict[str, float]]]:
    """Each row against its baseline, over the seeds that both finished."""
    tallies = {
        (index, run.config["seed"]): run.result.tally
        for index in group
        for run in runs[index]
        if run.result and run.result.tally
    }
    if len(group) == 1 or not tallies:
        return
    scores, places = resample(list(tallies.values())), {key: i for i, key in enumerate(tallies)}
    first = min(tallies)[0]  # a row that failed is no baseline
    for index in group[group.index(first) + 1 :]:
        baseline = index - 1 if planned_rows[index].follows else first
        if seeds := [seed for row, seed in places if row == index and (baseline, seed) in places]:
            sides = (scores[[places[row, seed] for seed in seeds]] for row in (index, baseline))
            yield index, baseline, paired_test(*sides)._asdict()


def _legend(plan: Plan, rows: list[dict[str, Any]], groups: int) -> Iterator[str]:
    scores, seeds = " or ".join(dict.fromkeys(row["score"] for row in rows)), plan.seeds
    data = " or ".join(dict.fromkeys(planned.config["data"] for planned in plan.rows))
    over = "as the mean ± standard deviation of seeds" if len(seeds) > 1 else "with seed"
    yield f"Scores are {scores} on {data}, {over} {', '.join(map(str, seeds))}. Dev picks the best."
    if any(row["paired"] for row in rows):
        by_document = {x.config["task"] == "labels" for x in plan.rows}
        units = " or ".join("documents" if whole else "sentences" for whole in sorted(by_document))
        yield (
            f"Differences are on test, by a paired bootstrap of {RESAMPLES:,} resamples of its "
            f"{units}. The test covers the luck of the test set, not that of the seeds."
        )
    if groups > 1:
        yield "The rows differ in data or score. Only those that share both are compared."
    if any(row["published"] is not None for row in rows):
        yield (
            f"The column {plan.source} has the source's scores, on its own corpus and schedule. "
            "On another corpus, compare the steps between rows and not the levels."
        )


def _caveats(runs: list[list[Run]]) -> Iterator[str]:
    firsts = [run for run, *_ in runs]
    untested = (run for run in firsts if run.result and run.result.test is None)
    for data in dict.fromkeys(run.config["data"] for run in untested):
        yield f"{data} has no labelled test set, so there is no test score and no paired test."
    if any(run.config["data"] == "sample" for run in firsts):
        yield "The sample is model-written and model-labelled: it only shows that the program runs."
    if stale := sum(bool(r.result and r.result.code != package_code()) for x in runs for r in x):
        yield (
            f"{stale:,} of these runs were trained by other code of eventjax, before an upgrade or "
            "an edit. To train them with today's, give a new --workdir."
        )
    first_rows: dict[object, int] = {}
    for number, run in enumerate(firsts, 1):
        if (first := first_rows.setdefault(run.workdir, number)) != number:
            yield f"Row {number} has the settings and inputs of row {first}, and shares its runs."
