"""Measuring speed, in real tokens a second, through the code that training and `predict` run."""

import itertools
import random
import statistics
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import jax

from eventjax.api import read_splits
from eventjax.config import Settings
from eventjax.document import Document
from eventjax.errors import UserError
from eventjax.labellers.fitting import build_lexicon, prepare
from eventjax.labellers.inputs import Inputs
from eventjax.labellers.labeller import CLASSICAL
from eventjax.labellers.network import NetworkLabeller
from eventjax.training.arithmetic import flops_per_token, large_product
from eventjax.training.mesh import prefetch
from eventjax.training.step import initial_params


class Workload:
    """A new model, with its whole vocabulary, and about `tokens` tokens of its training data."""

    def __init__(self, settings: Settings, tokens: int) -> None:
        if settings.model in CLASSICAL:
            raise UserError(f"benchmark times networks, and {settings.model} is not one.")
        inputs = Inputs.of(settings, read_splits(settings))
        self.labeller, train = NetworkLabeller(settings, build_lexicon(inputs)), inputs.train
        share = tokens / self.labeller.encode(train).lengths.sum()
        self.documents = _draw(train, share, random.Random(settings.seed))
        self.examples = self.labeller.encode(self.documents)
        self.tokens = int(self.examples.lengths.sum())
        self.feed, self._step = prepare(self.labeller, self.documents)
        self._state = self._step.start(initial_params(self.labeller.network, self.feed.specimen))
        self._epochs = itertools.count()

    def train(self) -> None:
        """One epoch: shuffling, packing, batching and every step."""

        def step(batch: Any) -> Any:
            self._state, report = self._step(self._state, batch)
            return report

        for report in prefetch(step(batch) for batch, _ in self.feed.epoch(next(self._epochs))):
            jax.block_until_ready(report)

    def predict(self) -> None:
        """From documents to documents, with every span's probability."""
        self.labeller.use(self._state.weights)
        self.labeller.label(self.documents)

    def flops_per_token(self) -> dict[str, float]:
        given = self.feed.specimen, self.labeller.devices
        return {
            "train": flops_per_token(self._step.compiled, self._state, *given),
            "predict": flops_per_token(self.labeller.step, (self._state.weights, 1.0), *given),
        }


def race(jobs: Mapping[str, Callable[[], None]], repeats: int) -> dict[str, list[float]]:
    """Each job's seconds, pass by pass. They take turns, so that drift touches all alike."""
    seconds: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(repeats):
        for name, job in jobs.items():
            began = time.perf_counter()
            job()
            seconds[name].append(time.perf_counter() - began)
    return seconds


def benchmark(settings: Settings, tokens: int, repeats: int) -> dict[str, Any]:
    work = Workload(settings, tokens)
    product, product_flops = large_product(work.labeller.devices, work.labeller.network.compute)
    jobs = {"train": work.train, "predict": work.predict, "product": product}
    first, timed = race(jobs, 1), race(jobs, repeats)
    limit = product_flops / statistics.median(timed.pop("product"))
    result: dict[str, Any] = {"product_gflops": limit / 1e9}
    for name, flops in work.flops_per_token().items():
        seconds = timed[name]
        result[f"{name}_tokens_per_second"] = speed = work.tokens / statistics.median(seconds)
        result[f"{name}_share_of_product"] = speed * flops / limit
        result[f"{name}_spread"] = [work.tokens / max(seconds), work.tokens / min(seconds)]
    return result | {
        # What the first pass took beyond a usual one; less with a warm compilation cache.
        "compile_seconds": sum(max(0, first[job][0] - min(timed[job])) for job in timed),
        "device": str(work.labeller.devices),
        "precision": work.labeller.network.compute.precision,
        "row_fill": float(work.feed.fill),
        "tokens": work.tokens,
        "repeats": repeats,
    }


def _draw(documents: list[Document], share: float, generator: random.Random) -> list[Document]:
    """That share of the sentences, in whole documents drawn at random; repeated if need be."""
    wanted, drawn = max(1, round(share * sum(len(d.sentences) for d in documents))), []
    for document in itertools.cycle(generator.sample(documents, len(documents))):
        drawn.append(replace(document, sentences=document.sentences[:wanted]))
        if (wanted := wanted - len(document.sentences)) <= 0:
            break
    return drawn
