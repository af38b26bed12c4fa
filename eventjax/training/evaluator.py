"""Scoring weights on dev, and what is tuned there after training."""

import math
import random
from dataclasses import replace
from itertools import cycle
from statistics import fmean
from typing import Any

import numpy as np

from eventjax.document import Document, count_sentences
from eventjax.model.examples import Examples
from eventjax.model.model import Model
from eventjax.scoring.calibration import outcomes
from eventjax.scoring.documents import SCORERS
from eventjax.training.recipe import Gold

WATCHED_SENTENCES = 500  # of train, scored after each epoch: all of it would double an epoch
TEMPERATURES = 0.5, 8.0  # the range that is searched
FEWEST_PREDICTIONS = 30  # to fit a temperature to


class Evaluator:
    """Callable: from weights to the figures of train and dev. It encodes their examples once."""

    def __init__(self, model: Model, gold: dict[str, Gold], seed: int) -> None:
        self._model = model
        self._examples: dict[str, dict[str, Examples]] = {"train": {}, "dev": {}}
        for name, (train, dev) in gold.items():
            watched = draw_sentences(train, min(WATCHED_SENTENCES, count_sentences(dev)), seed)
            for split, documents in ("train", watched), ("dev", dev):
                self._examples[split][name] = model.examples(
                    documents, model.tasks[name], gold=True
                )

    def __call__(self, weights: Any) -> dict[str, dict[str, float]]:
        """With several tasks, a figure is their mean, and TASK/FIGURE is each one's own."""
        model, figures = replace(self._model, weights=weights), {}
        for split, tasks in self._examples.items():
            own = {name: _figures(model, x, select=split == "dev") for name, x in tasks.items()}
            first, *others = own.values()
            figures[split] = {key: fmean(f[key] for f in own.values() if key in f) for key in first}
            for name, its in own.items() if others else ():
                figures[split] |= {k if "/" in k else f"{name}/{k}": x for k, x in its.items()}
        return figures

    def calibrated(self, weights: Any) -> Model:
        """The model with each head's best variant of these weights, and its temperatures."""
        model, dev = self._model.with_weights(weights), self._examples["dev"]
        for name, head in model.network.heads.items():
            key = f"heads_{name}"
            if changed := [model.weights | {key: x} for x in head.variants(model.weights[key])]:
                models = [model, *map(model.with_weights, changed)]  # of equals, the first wins
                model = max(models, key=lambda m: _figures(m, dev[name], select=True)["selected"])
        return replace(model, temperatures={name: _temperature(model, dev[name]) for name in dev})


def _figures(model: Model, examples: Examples, select: bool) -> dict[str, float]:
    (outputs, terms), task = model.run(examples), examples.task
    gold, predicted = map(task.for_scoring, (examples.documents, examples.annotate(outputs)))
    scores = SCORERS[task.scored_as](gold, predicted)
    figures = {"loss": sum(terms.values())} | {
        k: scores[k] for k in ("accuracy", "f1") if k in scores
    }
    if select:
        figures["selected"] = task.selected(gold, predicted, scores)
    return figures | {f"loss/{name}": value for name, value in terms.items()}


def _temperature(model: Model, examples: Examples) -> float:
    """The one whose scores best foretell which predictions are right, by log loss."""
    from scipy.optimize import minimize_scalar

    task, gold = examples.task, examples.task.for_scoring(examples.documents)

    def log_loss(log_temperature: float) -> float:
        tempered = replace(model, temperatures={task.name: math.exp(log_temperature)})
        predicted = task.for_scoring(examples.annotate(tempered.run(examples)[0]))
        scores, right = map(np.array, outcomes(gold, predicted, task.scored_as))
        if len(scores) < FEWEST_PREDICTIONS:
            return log_temperature**2
        return -np.log(np.where(right, scores, 1 - scores).clip(1e-4)).mean()

    found = minimize_scalar(log_loss, bounds=np.log(TEMPERATURES), options={"xatol": 0.04})
    return round(math.exp(found.x), 2)


def draw_sentences(documents: list[Document], count: int, seed: int) -> list[Document]:
    """That many sentences, in whole documents drawn at random; repeated if need be."""
    drawn = []
    for document in cycle(random.Random(seed).sample(documents, len(documents))):
        drawn.append(replace(document, sentences=document.sentences[:count]))
        if (count := count - len(document.sentences)) <= 0:
            break
    return drawn
