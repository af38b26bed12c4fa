"""A whole network: embeddings, one encoder and a head for each task."""

from collections.abc import Mapping
from typing import Any

import flax.linen as nn
from flax.traverse_util import flatten_dict
from jax import Array

from eventjax.encoders.embeddings import Embeddings
from eventjax.encoders.encoder import Encoder
from eventjax.heads.head import Head, Losses
from eventjax.layers.word_path import WordPath
from eventjax.packing.rows import Batch


class Network(nn.Module):
    embeddings: Embeddings
    encoder: Encoder | None  # a deep head, such as the DB-LSTM's, needs none
    word_path: WordPath | None
    heads: Mapping[str, Head]  # by task

    def __call__(self, batch: Batch) -> dict[str, Any]:
        """The scores of each task that the batch has examples of."""
        states: Any = self.embeddings(batch.tokens)
        if self.encoder and self.word_path:
            states = self.word_path(states, self.encoder(states, batch))
        return {task: self.heads[task](states, inputs) for task, inputs in batch.heads.items()}

    def loss(self, batch: Batch) -> Losses:
        """Its terms are named TASK/TERM."""
        ((task, scores),) = self(batch).items()
        sums, count = self.heads[task].loss(scores, batch.heads[task])
        return Losses({f"{task}/{k}": x for k, x in (sums | self._sown("losses")).items()}, count)

    def predict(self, batch: Batch, temperature: Array) -> dict[str, Array]:
        ((task, scores),) = self(batch).items()
        return self.heads[task].predict(scores, temperature) | self._sown("outputs")

    def _sown(self, collection: str) -> dict[str, Array]:
        """By name, from any module. What is sown twice is added up."""
        sown: dict[str, Any] = {}
        for path, values in flatten_dict(self.variables.get(collection, {})).items():
            sown[path[-1]] = sum(values, sown.get(path[-1], 0))
        return sown

    @nn.nowrap
    def run(self, method: str, weights: Any, *arguments: Any, **options: Any) -> Any:
        """`apply`, for `loss` and `predict`."""
        variables, sown = {"params": weights}, ["losses", "outputs"]
        return self.apply(variables, *arguments, method=method, mutable=sown, **options)[0]
