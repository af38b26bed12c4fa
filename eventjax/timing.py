"""Measuring speed, in real tokens a second, through the code that training and `predict` run."""

import itertools
import statistics
import time
from collections.abc import Callable, Mapping
from typing import Any

import jax

from eventjax.components import Config
from eventjax.devices import prefetch
from eventjax.document import count_sentences
from eventjax.errors import UserError
from eventjax.recipes.choice import CLASSICAL
from eventjax.training.arithmetic import flops_per_token, large_matmul
from eventjax.training.data import Data
from eventjax.training.evaluator import draw_sentences
from eventjax.training.fit import NetworkRecipe
from eventjax.training.recipe import Gold
from eventjax.training.step import initial_weights


class Workload:
    """A new model, with its whole vocabulary, and about `tokens` tokens of its training data."""

    def __init__(self, config: Config, tokens: int) -> None:
        if config["model"] in CLASSICAL:
            raise UserError(f"benchmark times networks, and {config['model']} is not one.")
        recipe, seed = NetworkRecipe(config), config["seed"]
        gold = recipe.gold(config.build(Data).load())
        self.model = model = recipe.new_model(gold)

        def length(name: str, documents: Any) -> int:
            return int(model.examples(documents, model.tasks[name], gold=False).lengths.sum())

        share = tokens / sum(length(name, part.train) for name, part in gold.items())
        self.documents = {
            name: draw_sentences(train, max(1, round(share * count_sentences(train))), seed)
            for name, (train, _) in gold.items()
        }
        self.tokens = sum(itertools.starmap(length, self.documents.items()))
        drawn = {name: Gold(documents, []) for name, documents in self.documents.items()}
        self.loader, self._step = recipe.loader_and_step(model, drawn)
        weights = initial_weights(model.network, self.loader.example_batches, seed)
        self._state, self._epochs = self._step.start(weights, seed), itertools.count()

    def train(self) -> None:
        """One epoch: shuffling, packing, batching and every step."""

        def step(batch: Any) -> Any:
            self._state, report = self._step(self._state, batch)
            return report

        for report in prefetch(step(batch) for batch, _ in self.loader.epoch(next(self._epochs))):
            jax.block_until_ready(report)

    def predict(self) -> None:
        """From documents to documents, with every span's probability."""
        for task, run, _ in self.model.with_weights(self._state.weights).stages():
            run(self.documents[task.name])

    def flops_per_token(self) -> dict[str, float]:
        """The mean over the tasks."""
        steps = {
            "train": (self._step.compiled, self._state),
            "predict": (self.model.steps[False], (self._state.weights, 1.0)),
        }
        batches, devices = self.loader.example_batches, self.model.devices
        return {
            job: statistics.fmean(flops_per_token(*step, batch, devices) for batch in batches)
            for job, step in steps.items()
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


def benchmark(config: Config, tokens: int, repeats: int) -> dict[str, Any]:
    work = Workload(config, tokens)
    devices = work.model.devices
    compute = devices.compute(config["precision"])
    matmul, matmul_flops = large_matmul(devices, compute)
    jobs = {"train": work.train, "predict": work.predict, "matmul": matmul}
    first, timed = race(jobs, 1), race(jobs, repeats)
    limit = matmul_flops / statistics.median(timed.pop("matmul"))
    result: dict[str, Any] = {"product_gflops": limit / 1e9}
    for name, flops in work.flops_per_token().items():
        seconds = timed[name]
        result[f"{name}_tokens_per_second"] = speed = work.tokens / statistics.median(seconds)
        result[f"{name}_share_of_product"] = speed * flops / limit
        result[f"{name}_spread"] = [work.tokens / max(seconds), work.tokens / min(seconds)]
    return result | {
        # What the first pass took beyond a usual one; less with a warm compilation cache.
        "compile_seconds": sum(max(0, first[job][0] - min(timed[job])) for job in timed),
        "device": str(devices),
        "precision": compute.precision,
        "row_fill": work.loader.fill,
        "tokens": work.tokens,
        "repeats": repeats,
    }
