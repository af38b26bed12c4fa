"""Fitting a network: from splits to a trained labeller, by way of the training loop."""

import logging
import random
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

import jax

from eventjax import hosts
from eventjax import workdir as workdirs
from eventjax.config import Settings
from eventjax.corpora.splits import Splits
from eventjax.document import Document, sentences_of
from eventjax.errors import UserError
from eventjax.features.lexicon import Lexicon
from eventjax.labellers import transfer
from eventjax.labellers.inputs import Inputs, count_sentences
from eventjax.labellers.judge import Judge
from eventjax.labellers.labeller import Outcome
from eventjax.labellers.network import NETWORKS, NetworkLabeller, load_lexicon, save_weights
from eventjax.training.checkpoints import Progress
from eventjax.training.feed import Feed
from eventjax.training.loop import Trainer
from eventjax.training.step import TrainStep, initial_params

log = logging.getLogger(__name__)

L = TypeVar("L", bound=NetworkLabeller)

WATCHED_SENTENCES = 500  # of train, scored after each epoch: all of it would double an epoch


class Fitting(Generic[L]):
    """A claimed workdir, and the labeller that is to be trained in it."""

    def __init__(self, cls: type[L], settings: Settings, splits: Splits, workdir: Path) -> None:
        self.inputs = inputs = Inputs.of(settings, splits)
        self.source: NetworkLabeller | None = None
        self._workdir, self._folder = workdir, workdir / workdirs.MODEL
        self._resumes = workdirs.claim(workdir, settings, inputs.fingerprints())
        if self._resumes:
            manifest = workdirs.read_json(self._folder / workdirs.MANIFEST)
            lexicon = load_lexicon(self._folder, settings, manifest)
        else:
            self.source = transfer.open_source(inputs) if settings.init_from else None
            lexicon = build_lexicon(inputs, self.source.lexicon if self.source else None)
        hosts.require_same(lexicon.names, "vocabulary")
        self.labeller = cls(settings, lexicon)
        if lexicon.encoder:  # all splits at once, so that every seed finds the same cache entry
            sentences = sentences_of(splits.train + splits.dev + splits.test)
            lexicon.encoder.prepare(
                [self.labeller.task.view(s, settings).tokens for s in sentences]
            )

    def finish(self, minutes: float | None = None) -> tuple[L, Outcome]:
        labeller, train, dev = self.labeller, self.inputs.train, self.inputs.dev
        if not self._resumes:  # so that the weights of each new best make a whole model
            labeller.write(self._workdir)
        keep = partial(save_weights, self._folder)
        progress = train_network(labeller, train, dev, self._workdir, self.source, keep, minutes)
        labeller.write(self._workdir)
        details: dict[str, Any] = {"temperature": labeller.temperature}
        if labeller.settings.model == "deeb":
            details["attention"] = list(zip(dev, labeller.attention(dev), strict=True))
        return labeller, Outcome(progress.history, progress.best_epoch, details)


def train_network(
    labeller: NetworkLabeller,
    train: list[Document],
    dev: list[Document],
    workdir: Path,
    source: NetworkLabeller | None,
    keep: Callable[[Any], None] = lambda _: None,
    minutes: float | None = None,
) -> Progress:
    """Gives the labeller its weights and temperature. `minutes` stands in for max_minutes."""
    settings = labeller.settings
    feed, step = prepare(labeller, train)
    params = initial_params(labeller.network, feed.specimen)
    if source:
        params = transfer.copy_weights(source, labeller, params)
    size = min(WATCHED_SENTENCES, count_sentences(dev))
    on_train, on_dev = Judge(labeller, _sample(train, size, settings.seed)), Judge(labeller, dev)
    log.info(
        f"Training {sum(p.size for p in jax.tree.leaves(params)):,} weights on "
        f"{labeller.devices}: {feed.steps:,} steps an epoch, rows {feed.fill:.0%} full."
    )

    def evaluate(weights: Any) -> dict[str, dict[str, float]]:
        return {"train": on_train(weights, select=False), "dev": on_dev(weights)}

    limits = settings if minutes is None else replace(settings, max_minutes=minutes)
    weights, progress = Trainer(limits, step, feed, evaluate, keep).run(step.start(params), workdir)
    labeller.use(on_dev.with_best_recall(weights) if settings.tune_recall else weights)
    labeller.temperature = on_dev.best_temperature(labeller.weights)
    return progress


def build_lexicon(inputs: Inputs, earlier: Lexicon | None = None) -> Lexicon:
    settings = inputs.settings
    labels = NETWORKS[settings.model, settings.task][1].count_labels(inputs.train)
    if not labels:
        raise UserError(f"The train split of {settings.data} has no label to learn from.")
    sentences, vectors = (
        list(sentences_of(inputs.train)),
        earlier.vectors if earlier else inputs.vectors(),
    )
    return Lexicon.build(settings, sentences, labels, vectors, inputs.encoder, earlier)


def prepare(labeller: NetworkLabeller, train: list[Document]) -> tuple[Feed, TrainStep]:
    settings = labeller.settings
    examples = labeller.encode(labeller.task.for_training(train, settings))
    feed = Feed(examples, labeller.devices, settings.batch_tokens, settings.seed)
    return feed, TrainStep(labeller.network, labeller.devices, feed.steps)


def _sample(documents: list[Document], sentences: int, seed: int) -> list[Document]:
    sample = []
    for document in random.Random(seed).sample(documents, len(documents)):
        if sentences > 0:
            sample.append(replace(document, sentences=document.sentences[:sentences]))
            sentences -= len(document.sentences)
    return sample
