"""Training and evaluation from start to finish, for the command line and for Python."""

import logging
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from eventjax import hosts
from eventjax import workdir as workdirs
from eventjax.config import MODELS, Settings
from eventjax.config_files import load_config
from eventjax.corpora.splits import Splits, count_overlap, load_splits
from eventjax.document import Document, map_sentences, only_gold
from eventjax.labellers.chain import Chain
from eventjax.labellers.labeller import Labeller, labeller_class
from eventjax.scoring.balanced import balanced_score
from eventjax.scoring.counts import Score
from eventjax.scoring.documents import has_layer, score
from eventjax.scoring.predicates import score_predicates
from eventjax.scoring.relations import gold_for_relation
from eventjax.scoring.tagged import seqeval_f1

if TYPE_CHECKING:
    from ml_collections import ConfigDict

log = logging.getLogger(__name__)


def train(
    config: "str | Path | Mapping[str, Any] | ConfigDict", workdir: str | Path
) -> dict[str, Score]:
    """Trains or resumes, writes the report, and returns the scores that metrics.json holds.

    `config` is a config, or the path or name of one.
    """
    settings = Settings.of(load_config(str(config)) if isinstance(config, str | Path) else config)
    hosts.join()
    splits = read_splits(settings)
    with workdirs.opened(workdir) as folder:
        labeller, outcome = labeller_class(settings).fit(settings, splits, folder)
        layer, metrics, details = labeller.layer, {}, outcome.details
        for name, documents in ("dev", splits.dev), ("test", splits.test):
            if has_layer(documents, layer):
                split, predicted = name, labeller.label(documents)
                gold = gold_for_relation(documents, settings.relation)
                metrics[name] = report_score(labeller, gold, predicted)
        if settings.relation:
            metrics[f"{split}_balanced"] = balanced_score(gold, predicted, settings.seed)
        if labeller.proposes:
            metrics[f"{split}_end_to_end"] = end_to_end(Chain([labeller]), gold, layer)
            details["end_to_end"] = metrics[f"{split}_end_to_end"]
        if overlap := count_overlap(splits):
            metrics["overlap"] = details["overlap"] = overlap
        workdirs.write_json(folder / "metrics.json", metrics)
        if not hosts.index():
            from eventjax.reports.run import Run, write_report

            run = Run(
                Path(workdir).expanduser().resolve().name,
                layer,
                asdict(settings),
                labeller.gold(splits.train),
                split,
                gold,
                predicted,
                outcome.best_epoch,
                outcome.history,
                details,
            )
            write_report(folder, run)
    return metrics


def evaluate(chain: Chain, documents: list[Document], min_score: float = 0.0) -> dict[str, Score]:
    """Each model's score with gold inputs; for roles and relations, also from tokens alone."""
    scores, finds_triggers = {}, any(model.layer == "triggers" for model in chain.labellers)
    for model in chain.labellers:
        layer, gold = model.layer, gold_for_relation(only_gold(documents), model.settings.relation)
        if not has_layer(gold, layer):
            continue
        scores[layer] = report_score(model, gold, model.predict(documents, min_score))
        if model.proposes or (layer == "frames" and finds_triggers):
            scores[f"{layer}_end_to_end"] = end_to_end(chain, gold, layer, min_score)
    return scores


def end_to_end(chain: Chain, gold: list[Document], layer: str, min_score: float = 0.0) -> Score:
    """The score of roles or relations whose predicates or pairs the models had to find."""
    bare = map_sentences(gold, lambda s: replace(s, triggers=None, frames=None, relations=None))
    needed = Chain(model for model in chain.labellers if model.layer in ("triggers", layer))
    predicted = needed.predict(bare, min_score)
    result = score(gold, predicted, [layer])[layer]
    if layer == "frames":
        result["predicates"] = score_predicates(gold, predicted)
    return result


def read_splits(settings: Settings) -> Splits:
    reading = settings.format, settings.label_column
    return load_splits(settings.data, settings.seed, *reading, settings.train_share)


def report_score(labeller: Labeller, gold: list[Document], predicted: list[Document]) -> Score:
    """The score of a model's layer with seqeval's F1 beside it, and a note on unseen labels."""
    layer, selected = labeller.layer, labeller.settings.select_by
    result = score(gold, predicted, [layer])[layer]
    metric = selected if selected.startswith("seqeval") else "seqeval_micro"
    if unseen := sorted(set(result["per_label"]).difference(labeller.labels)):
        log.info(f"Not learned by the model, so never predicted: {', '.join(unseen)}.")
    if layer not in MODELS["tagger"]:
        return result
    return {
        **result,
        "seqeval_f1": seqeval_f1(gold, predicted, layer, metric),
        "seqeval_metric": metric,
    }
