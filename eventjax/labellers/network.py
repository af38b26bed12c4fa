"""The labeller of every network: a task, a lexicon, a network and its weights."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

import jax
import numpy as np
from flax.traverse_util import flatten_dict, unflatten_dict

from eventjax import hosts
from eventjax import workdir as workdirs
from eventjax.config import Settings
from eventjax.corpora.splits import Splits
from eventjax.document import Attention, Document
from eventjax.encoders.encoder import Encoder
from eventjax.errors import UserError
from eventjax.features.arrays import load_arrays, save_arrays
from eventjax.features.doc2vec import Doc2Vec
from eventjax.features.lexicon import Lexicon
from eventjax.features.packing import Layout, Plan, Shapes
from eventjax.features.vectors import Vectors
from eventjax.labellers.labeller import Labeller, Outcome
from eventjax.models.deeb import Deeb
from eventjax.models.network import Network
from eventjax.models.pair_classifiers import MarkedPair, ThreePart
from eventjax.models.tagger import Tagger
from eventjax.models.window import WindowTagger
from eventjax.tasks.examples import Examples
from eventjax.tasks.frames import FrameExamples
from eventjax.tasks.relations import PairExamples, ThreePartExamples
from eventjax.tasks.triggers import DocumentExamples, TriggerExamples
from eventjax.training.mesh import Devices, prefetch
from eventjax.training.prediction import predict_step
from eventjax.workdir import WEIGHTS

NETWORKS: dict[tuple[str, str], tuple[type[Network], type[Examples]]] = {
    ("tagger", "frames"): (Tagger, FrameExamples),
    ("tagger", "triggers"): (Tagger, TriggerExamples),
    ("window", "triggers"): (WindowTagger, TriggerExamples),
    ("deeb", "triggers"): (Deeb, DocumentExamples),
    ("marked_pair", "relations"): (MarkedPair, PairExamples),
    ("three_part", "relations"): (ThreePart, ThreePartExamples),
}


class NetworkLabeller(Labeller):
    def __init__(self, settings: Settings, lexicon: Lexicon) -> None:
        self.settings, self.lexicon, self.devices = settings, lexicon, Devices()
        network, self.task = NETWORKS[settings.model, settings.task]
        self.labels = sorted(
            {self.task.public_label(name) for name in lexicon.names["labels"] if name}
        )
        self.network = network(
            settings,
            lexicon.sizes,
            tuple(lexicon.label_counts),
            self.devices.compute(settings.precision),
        )
        self.step = predict_step(self.network, self.devices)
        self.weights: Any = None
        self.temperature = 1.0  # fitted on dev, to make scores true probabilities

    @classmethod
    def fit(cls, settings: Settings, splits: Splits, workdir: Path) -> tuple[Self, Outcome]:
        from eventjax.labellers.fitting import Fitting  # Orbax and optax are slow to import

        return Fitting(cls, settings, splits, workdir).finish()

    def use(self, weights: Any) -> None:
        self.weights = self.devices.replicate(weights)

    def encode(self, documents: list[Document]) -> Examples:
        return self.task(documents, self.lexicon, self.settings)

    def label(self, documents: list[Document]) -> list[Document]:
        return self.run(self.encode(documents), self.weights, self.temperature)[0]

    def run(
        self, examples: Examples, weights: Any, temperature: float = 1.0
    ) -> tuple[list[Document], float]:
        """The predicted documents, and the loss on whatever gold the examples have."""
        loss = np.zeros(2)
        documents = examples.decode(self._outputs(examples, weights, temperature, loss))
        return documents, float(loss[0] / max(loss[1], 1))

    def attention(self, documents: list[Document]) -> list[Attention]:
        """For each sentence of each document, DEEB-RNN's attention on it and on its words."""
        examples = self.encode(documents)
        if not isinstance(examples, DocumentExamples):
            raise UserError(f"A {self.settings.model} model has no attention over documents.")
        return examples.attention(self._outputs(examples, self.weights, 1.0, np.zeros(2)))

    def _outputs(
        self, examples: Examples, weights: Any, temperature: float, loss: np.ndarray
    ) -> Iterator[tuple[Layout, Any]]:
        """Adds to `loss` its sum and its size. Every host gets every row's output."""
        devices, lengths = self.devices, examples.lengths
        hosts.require_same(lengths.tobytes(), "text")

        def start(plan: Plan) -> tuple[Layout, Any]:
            layout = Layout(plan, lengths)
            batch = examples.batch(
                Layout(devices.own(plan), lengths) if devices.hosts > 1 else layout
            )
            return layout, self.step((weights, np.float32(temperature)), devices.shard(batch))

        for layout, result in prefetch(map(start, examples.plans(self.shapes(lengths.sum())))):
            output, sums = jax.device_get(result)
            loss += sums.sum(axis=1)
            yield layout, output

    def shapes(self, tokens: int) -> Shapes:
        """Few shapes, as each is compiled; and for a sentence or two, one row on each device."""
        batch = (2048 if self.devices.platform == "cpu" else 16384) * self.devices.count
        return Shapes(batch if tokens > batch // 16 else 1, self.devices.count, time=64, growth=4)

    def write(self, workdir: Path) -> None:
        folder, lexicon = workdir / workdirs.MODEL, self.lexicon
        for part in lexicon.vectors, lexicon.doc2vec, lexicon.encoder:
            if part is not None:
                part.save(folder)
        self.save_network(folder)

    def save_network(self, folder: Path, **more: Any) -> None:
        """All but the pretrained parts, which two networks may share."""
        lexicon = self.lexicon
        self._write_manifest(
            folder,
            names=lexicon.names,
            label_counts=lexicon.label_counts,
            vector_gain=None if lexicon.vectors is None else lexicon.vector_gain,
            temperature=self.temperature,
            **more,
        )
        if self.weights is not None:
            save_weights(folder, self.weights)

    @classmethod
    def load(cls, folder: Path, settings: Settings, manifest: dict[str, Any]) -> Self:
        if not (folder / WEIGHTS).exists():
            raise UserError(f"{folder.parent} has no weights yet. Let it train for a whole epoch.")
        labeller = cls(settings, load_lexicon(folder, settings, manifest))
        labeller.load_network(folder, manifest)
        return labeller

    def load_network(self, folder: Path, manifest: dict[str, Any]) -> None:
        self.use(unflatten_dict(load_arrays(folder / WEIGHTS), sep="/"))
        self.temperature = manifest.get("temperature", 1.0)


def save_weights(folder: Path, weights: Any) -> None:
    save_arrays(folder / WEIGHTS, flatten_dict(jax.device_get(weights), sep="/"))


def load_lexicon(folder: Path, settings: Settings, manifest: dict[str, Any]) -> Lexicon:
    gain = manifest["vector_gain"]
    return Lexicon(
        manifest["names"],
        manifest["label_counts"],
        Vectors.load(folder) if gain else None,
        gain or 1.0,
        Doc2Vec.load(folder) if settings.doc2vec else None,
        Encoder.load(folder) if settings.encoder else None,
    )
