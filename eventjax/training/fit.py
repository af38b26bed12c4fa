"""A whole run of a network, from splits to a saved model."""

import logging
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import jax

from eventjax import hosts
from eventjax import workdir as workdirs
from eventjax.components import Config, Range, Seed
from eventjax.corpora.splits import Splits
from eventjax.document import Document, sentences_of
from eventjax.errors import UserError
from eventjax.features.featuriser import FeatureSettings, Featuriser
from eventjax.layers.compute import Compute
from eventjax.model.assembly import build_features, build_network, build_tasks
from eventjax.model.model import Model
from eventjax.tasks.task import Task
from eventjax.training import transfer
from eventjax.training.evaluator import Evaluator
from eventjax.training.loader import DataLoader
from eventjax.training.loop import Stopping, Trainer
from eventjax.training.optimiser import Optimisation
from eventjax.training.recipe import Gold, Outcome, Recipe
from eventjax.training.step import TrainStep, initial_weights

log = logging.getLogger(__name__)

FINDER_SHARE = 0.2  # of max_minutes, at most


@dataclass(frozen=True, kw_only=True)
class Training:
    stopping: Stopping
    optimisation: Optimisation
    batch_tokens: Annotated[int, Range(1, 2**20 + 1)] = 1600
    seed: Seed = 0


class Start(NamedTuple):
    model: Model  # with no weights yet
    source: Model | None  # of init_from


class NetworkRecipe(Recipe):
    features: FeatureSettings

    def __init__(self, config: Config) -> None:
        self.config, self.tasks = config, build_tasks(config)
        self.features, self.training = build_features(config, self.tasks), config.build(Training)
        build_network(config, self.tasks, Featuriser(self.features, {}), Compute())
        if self.features.entities and any(task.layer == "entities" for task in self.tasks.values()):
            raise UserError("A model cannot read the entities that it is to find. Unset entities.")

    def fit(self, splits: Splits, workdir: Path, owner: Start | None = None) -> Outcome:
        """`owner` is the run whose finder this is, which lends its featuriser and saves both."""
        gold, stopping, seed = self.gold(splits), self.training.stopping, self.training.seed
        if owner:
            model = Model.build(self.config, owner.model.featuriser, self.survey(gold))
            source = owner.source.finder if owner.source else None
        else:
            model, source = self._start(gold, splits, workdir)

        # A finder is first, so that a run that is stopped early can read raw text.
        lent = None if self.features.doc2vec else Start(model, source)
        if found := fit_finder(self.config, model.tasks, splits, workdir, lent):
            model = replace(model, finder=found.model)
            stopping = stopping.after(found.history[-1]["seconds"])

        loader, step = self.loader_and_step(model, gold)
        weights = initial_weights(model.network, loader.example_batches, seed)
        if source:
            weights = transfer.copy_weights(source, model, weights)
        log.info(
            f"Training {sum(x.size for x in jax.tree.leaves(weights)):,} weights on "
            f"{model.devices}: {loader.steps:,} steps an epoch, rows {loader.fill:.0%} full."
        )

        def keep(best: Any) -> None:
            if not owner:
                replace(model, weights=best).write(workdir / workdirs.MODEL)

        evaluator = Evaluator(model, gold, seed)
        trainer = Trainer(stopping, step, loader, evaluator, keep)
        weights, progress = trainer.run(step.start(weights, seed), workdir)
        model = evaluator.calibrated(weights)
        keep(model.weights)

        details: dict[str, Any] = {"temperatures": model.temperatures}
        if self.config["model"] == "deeb":
            details["attention"] = list(zip(splits.dev, model.attention(splits.dev), strict=True))
        return Outcome(model, progress.history, progress.best_epoch, details)

    def _start(self, gold: dict[str, Gold], splits: Splits, workdir: Path) -> Start:
        """Claims the workdir. A run that resumes keeps the vocabularies and labels stored there."""
        folder, source = workdir / workdirs.MODEL, None
        if self.claim(workdir, gold):
            manifest = workdirs.read_record(folder / workdirs.MANIFEST)
            featuriser = Featuriser.load(self.features, folder, manifest)
            model = Model.build(self.config, featuriser, manifest["tasks"])
        else:
            source = transfer.open_source(self.config, self.features)
            model = self.new_model(gold, source.featuriser if source else None)
            model.write(folder)
        hosts.require_same((model.featuriser.vocabularies, model.learned), "vocabulary")
        if transformer := model.featuriser.transformer:  # all at once: every seed shares its cache
            read = list(sentences_of(splits.train + splits.dev + splits.test))
            for task in model.tasks.values():
                units = (u for part in vars(splits).values() for d in part for u in task.units(d))
                read += [example.sentence for unit in units for example in task.examples(unit)]
            transformer.prepare([sentence.tokens for sentence in read])
        return Start(model, source)

    def survey(self, gold: dict[str, Gold]) -> dict[str, Any]:
        return {name: self.tasks[name].survey(part.train) for name, part in gold.items()}

    def new_model(self, gold: dict[str, Gold], earlier: Featuriser | None = None) -> Model:
        """With the vocabularies and labels of the training data, and no weights."""
        distinct = {id(s.tokens): s for part in gold.values() for s in sentences_of(part.train)}
        featuriser = Featuriser.fit(self.features, [Document("", [*distinct.values()])], earlier)
        return Model.build(self.config, featuriser, self.survey(gold))

    def loader_and_step(self, model: Model, gold: dict[str, Gold]) -> tuple[DataLoader, TrainStep]:
        sources = [
            model.examples(task.augment(gold[name].train), task, gold=True)
            for name, task in model.tasks.items()
        ]
        training, devices = self.training, model.devices
        loader = DataLoader(sources, devices, training.batch_tokens, training.seed)
        return loader, TrainStep(model.network, devices, training.optimisation, loader.steps)


def fit_finder(
    config: Config,
    tasks: dict[str, Task],
    splits: Splits,
    workdir: Path,
    owner: Start | None = None,
) -> Any:
    """The outcome of a model that finds anchors which none of these tasks do.

    With no `owner` to lend it a featuriser, it learns words of its own.
    """
    settings = {"save_minutes": 5.0, "max_minutes": 0.0} | config.resolved
    for task in tasks.values():
        if (fields := task.finder(settings)) and fields["task"] not in tasks:
            fields |= {name: settings[name] for name in ("seed", "save_minutes")}
            fields["max_minutes"] = FINDER_SHARE * settings["max_minutes"]
            home = workdir / fields["task"]
            home.mkdir(exist_ok=True)
            log.info(f"Learning to find {fields['task']}.")
            outcome = NetworkRecipe(Config(fields)).fit(splits, home, owner)
            log.info(f"Learning {settings['task']}.")
            return outcome
    return None
