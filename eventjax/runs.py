"""A run from start to finish: its data, its recipe, its scores and its report."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ml_collections import ConfigDict

from eventjax import hosts
from eventjax import workdir as workdirs
from eventjax.components import Config
from eventjax.config import refuse_unused, resolve
from eventjax.config_files import load_config, shipped_values
from eventjax.corpora.splits import Splits, count_overlap
from eventjax.model.evaluation import end_to_end, full_score, predict_layer
from eventjax.recipes.choice import build_recipe
from eventjax.scoring.balanced import balanced_score
from eventjax.scoring.documents import has_layer
from eventjax.training.data import Data
from eventjax.training.recipe import Outcome

Metrics = dict[str, Any]


def train(config: str | Path | Mapping[str, Any] | ConfigDict, workdir: str | Path) -> Metrics:
    """Trains or resumes, writes the report, and returns the scores that metrics.json holds.

    `config` is a config, or the path or name of one. Its `data` may be documents.
    """
    config = load_config(str(config)) if isinstance(config, str | Path) else config
    fields = config.to_dict() if isinstance(config, ConfigDict) else dict(config)
    fields = {name: str(x) if isinstance(x, Path) else x for name, x in fields.items()}
    documents = None
    if not isinstance(fields.get("data", ""), str):
        documents, fields["data"] = fields["data"], "the documents given"
    resolved = resolve(fields)
    refuse_unused([resolved], shipped_values(config), workdirs.stored_settings(workdir))
    return run(resolved, workdir, documents)


def run(config: Config, workdir: str | Path, documents: Any = None) -> Metrics:
    hosts.join()
    splits = config.build(Data).load(documents)
    with workdirs.opened(workdir) as folder, config.blaming():
        outcome, metrics = build_recipe(config).fit(splits, folder), Metrics()
        overlap = count_overlap(splits)
        outcome = outcome._replace(details={**outcome.details, "overlap": overlap})
        title, layers = Path(workdir).expanduser().resolve().name, list(outcome.model.layers)
        for layer in layers:  # the last one's report is the run's
            home = folder if layer == layers[-1] else folder / "reports" / layer
            scores = _score_and_report(outcome, layer, splits, config, title, home)
            if len(layers) == 1:
                metrics = scores
                break
            for key, score in scores.items():  # under each split, as `evaluate` gives them
                split, *kind = key.split("_", 1)
                metrics.setdefault(split, {})[
                    "events" if kind == ["events"] else "_".join([layer, *kind])
                ] = score
        if overlap:
            metrics["overlap"] = overlap
        workdirs.write_json(folder / "metrics.json", metrics)
    return metrics


def _score_and_report(
    outcome: Outcome, layer: str, splits: Splits, config: Config, title: str, folder: Path
) -> Metrics:
    """A layer's scores on dev and test. The report is on test, or else on dev."""
    (model, history, best_epoch, details), task, metrics = outcome, outcome.model.layers[layer], {}
    for name, documents in ("dev", splits.dev), ("test", splits.test):
        if has_layer(annotated := task.gold(documents), layer):
            split, gold, predicted = name, annotated, predict_layer(model, task, documents)
            metrics[name] = full_score(task, gold, predicted)
    if task.proposes and config["relation"]:
        metrics[f"{split}_balanced"] = balanced_score(gold, predicted, config["seed"])
    if alone := end_to_end(model, task, gold):
        metrics[f"{split}_end_to_end"] = alone
        if "events" in alone:
            metrics[f"{split}_events"] = alone.pop("events")
    if not hosts.index():
        from eventjax.reports.run import Run, write_report  # Matplotlib is slow to import

        details = {**details, "end_to_end": alone}
        details["temperature"] = details.get("temperatures", {}).get(task.name)
        layer, settings = task.scored_as, config.in_effect | {"select_by": task.metric}
        train, gold, predicted = map(task.for_scoring, (task.gold(splits.train), gold, predicted))
        scored = train, split, gold, predicted
        write_report(folder, Run(title, layer, settings, *scored, best_epoch, history, details))
    return metrics
