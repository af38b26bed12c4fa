"""The trained network, with all that it needs to predict."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import jax
import numpy as np
from flax.traverse_util import flatten_dict, unflatten_dict

from eventjax import hosts, migrations
from eventjax import workdir as workdirs
from eventjax.components import Config
from eventjax.devices import AXIS, REPLICATED, ROWS, Devices, prefetch
from eventjax.document import Attention, Document
from eventjax.errors import UserError
from eventjax.features.arrays import load_arrays, save_arrays
from eventjax.features.featuriser import Featuriser
from eventjax.model.assembly import build_features, build_network, build_tasks
from eventjax.model.examples import Examples
from eventjax.model.network import Network
from eventjax.model.predictor import Predictor, Stage
from eventjax.packing.rows import Batch, Layout, Packing, Shapes
from eventjax.tasks.task import Outputs, Task
from eventjax.workdir import MANIFEST, WEIGHTS


@dataclass(frozen=True, eq=False)
class Model(Predictor):
    config: Config
    featuriser: Featuriser
    learned: Mapping[str, Any]  # what each task found in the training data
    tasks: dict[str, Task]
    network: Network
    devices: Devices
    steps: Mapping[bool, Callable]  # compiled once, for all copies with other weights
    weights: Any = None
    temperatures: Mapping[str, float] = field(default_factory=dict)  # by task, fitted on dev
    finder: "Model | None" = None

    @classmethod
    def build(cls, config: Config, featuriser: Featuriser, learned: Mapping[str, Any]) -> "Model":
        """With no weights yet."""
        tasks, devices = build_tasks(config, learned), Devices()
        compute = devices.compute(featuriser.settings.precision)
        network = build_network(config, tasks, featuriser, compute)
        return cls(config, featuriser, learned, tasks, network, devices, _compile(network, devices))

    def with_weights(self, weights: Any) -> "Model":
        return replace(self, weights=self.devices.replicate(weights))

    def stages(self) -> list[Stage]:
        reads = ("entities",) if self.featuriser.settings.entities else ()
        own = [Stage(task, partial(self._label, task), reads) for task in self.tasks.values()]
        return self.finder.stages() + own if self.finder else own

    def _label(self, task: Task, documents: list[Document]) -> list[Document]:
        with self.config.blaming():
            examples = self.examples(task.prepare(documents), task, gold=False)
            return examples.annotate(self.run(examples)[0])

    def examples(self, documents: list[Document], task: Task, gold: bool) -> Examples:
        return Examples(documents, task, self.featuriser, self.network.encoder, gold)

    def run(self, examples: Examples) -> tuple[Outputs, dict[str, float]]:
        """The head's outputs; and, if the examples have gold, the mean of each term of the loss."""
        devices, lengths, losses = self.devices, examples.lengths, []
        hosts.require_same(lengths.tobytes(), "text")
        state = self.weights, np.float32(self.temperatures.get(examples.task.name, 1))

        def start(packing: Packing) -> tuple[Layout, Any]:
            layout = Layout(packing, lengths)
            own = Layout(devices.own(packing), lengths) if devices.hosts > 1 else layout
            return layout, self.steps[examples.gold](state, devices.shard(examples.batch(own)))

        def results() -> Iterator[tuple[Layout, Outputs]]:
            for layout, result in prefetch(map(start, examples.pack(self._shapes(lengths.sum())))):
                outputs, loss = jax.device_get(result)
                losses.append(loss)
                yield layout, outputs

        outputs = examples.collect(results())
        if not (examples.gold and losses):
            return outputs, {}
        sums, count = jax.tree.map(lambda *parts: float(np.sum(parts, dtype=float)), *losses)
        return outputs, {name: total / max(count, 1) for name, total in sums.items()}

    def _shapes(self, tokens: int) -> Shapes:
        """Few shapes, as each is compiled; and for a sentence or two, one row on each device."""
        batch = (2048 if self.devices.platform == "cpu" else 16384) * self.devices.count
        return Shapes(batch if tokens > batch // 16 else 1, self.devices.count, time=64, growth=4)

    def attention(self, documents: list[Document]) -> list[Attention]:
        """For each sentence of each document, DEEB-RNN's attention on it and on its words."""
        if self.config["model"] != "deeb":
            raise UserError(f"A {self.config['model']} model has no attention over documents.")
        task: Any = self.tasks["triggers"]
        outputs, _ = self.run(self.examples(documents, task, gold=False))
        alphas, betas = iter(outputs["alpha"].tolist()), iter(outputs["beta"].tolist())

        def of(sentence: Any) -> tuple[float, list[float]]:
            shown = {index: next(alphas) for index in task.shown(sentence)}
            return next(betas, 0.0), [shown.get(i, 0.0) for i in range(len(sentence.tokens))]

        return [list(map(of, document.sentences)) for document in documents]

    def write(self, folder: Path) -> None:
        if self.finder and self.finder.featuriser is self.featuriser:
            self.finder._write_network(folder / self.finder.config["task"])
        elif self.finder:
            self.finder.write(folder / self.finder.config["task"])
        self._write_network(folder, **self.featuriser.save(folder))

    def _write_network(self, folder: Path, **features: Any) -> None:
        fields = {"tasks": self.learned, "temperatures": self.temperatures, **features}
        fields |= {
            "settings": self.config.resolved,
            "finder": self.finder and self.finder.config["task"],
        }
        if self.weights is not None:
            save_arrays(folder / WEIGHTS, flatten_dict(jax.device_get(self.weights), sep="/"))
        workdirs.write_record(folder / MANIFEST, **fields)

    @classmethod
    def read(cls, folder: Path, config: Config, featuriser: Featuriser | None = None) -> "Model":
        """What `write` wrote. `config` holds the manifest's settings."""
        manifest = workdirs.read_record(folder / MANIFEST)
        if not (folder / WEIGHTS).exists():
            raise UserError(f"{folder.parent} has no weights yet. Let it train for a whole epoch.")
        if featuriser is None or "vocabularies" in manifest:
            settings = build_features(config, build_tasks(config))
            featuriser = Featuriser.load(settings, folder, manifest)
        model, finder = cls.build(config, featuriser, manifest["tasks"]), None
        if manifest["finder"]:
            finder = cls.read_finder(folder / manifest["finder"], featuriser)
        weights = unflatten_dict(load_arrays(folder / WEIGHTS), sep="/")
        weights = migrations.upgrade_weights(weights, next(iter(model.tasks)))
        config.resolved = manifest["settings"] | config.resolved  # with those of its training
        model = replace(model, temperatures=manifest["temperatures"], finder=finder)
        return model.with_weights(weights)

    @classmethod
    def read_finder(cls, folder: Path, featuriser: Featuriser | None = None) -> "Model":
        """It shares its owner's featuriser, unless it was saved with its own."""
        settings = workdirs.read_record(folder / MANIFEST)["settings"]
        return cls.read(folder, Config(settings, allowed=()), featuriser)


def _compile(network: Network, devices: Devices) -> dict[bool, Callable]:
    """`steps[gold]((weights, temperature), batch)` gives the outputs and, with gold, the losses."""

    def step(gold: bool, state: Any, batch: Batch) -> Any:
        weights, temperature = state
        # XLA runs what the two share only once. The losses are summed on the host: with no
        # collective, one host's devices never wait for each other.
        losses = network.run("loss", weights, batch) if gold else None
        losses = jax.tree.map(lambda x: x.reshape(1, 1), losses)
        result = network.run("predict", weights, batch, temperature), losses
        return jax.lax.all_gather(result, AXIS, axis=1, tiled=True) if devices.hosts > 1 else result

    outputs = REPLICATED if devices.hosts > 1 else ROWS
    return {gold: devices.compile(partial(step, gold), outputs) for gold in (False, True)}
