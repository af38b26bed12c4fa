"""A recurrent tagger: the DB-LSTM, the highway LSTM, the BiLSTM-CRF and their relatives."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import flax.linen as nn
import jax.numpy as jnp
import numpy as np
from jax import Array

from eventjax.layers.compute import Linear
from eventjax.layers.crf import Potentials
from eventjax.layers.dropout import Dropout
from eventjax.layers.tagging import TagHead
from eventjax.models.inputs import PredicateInputs, beside
from eventjax.models.network import Losses, Network


class Encoding(NamedTuple):
    inputs: list[Array]  # each token's own
    states: Array  # [time, rows, size]
    losses: Mapping[str, Array] = {}  # further terms, as sums
    outputs: Mapping[str, Array] = {}  # further arrays for the task


class Tagger(Network):
    """Other taggers replace `encode`."""

    @nn.nowrap
    def encode(self, batch: Mapping[str, Array]) -> Encoding:
        segments, shared = batch["segments"], None
        words, others = self.token_inputs()(batch)
        if "predicates" in batch:
            inputs = PredicateInputs(self.settings, name="predicate")
            positions, shared = inputs(words, batch["predicates"], segments)
            others += positions
        x = beside(words, others)
        return Encoding(x, self.stack()(x, segments, shared))

    @nn.compact
    def __call__(self, batch: Mapping[str, Array]) -> tuple[Encoding, TagHead, Potentials]:
        encoding, segments = self.encode(batch), batch["segments"]
        states = encoding.states
        if size := self.settings.word_path:
            # Half the tokens lose their context in training, so that the word alone must do.
            # On a small corpus the recurrent layers would otherwise memorise the sentences.
            states *= Dropout(0.5)(jnp.ones((*segments.shape, 1)))
            alone = nn.relu(Linear(size, self.compute, name="word_path")(encoding.inputs))
            states = jnp.concatenate([states, Dropout(self.settings.dropout)(alone)], axis=-1)
        # From zero biases, a network first saturates its states to say O, and is slow to recover.
        counts = np.maximum(self.label_counts, 1)
        prior = tuple(np.log(counts / counts.max()).tolist()) if self.settings.prior_bias else None
        head = TagHead(self.sizes["labels"], self.settings.crf, self.compute, prior, name="head")
        return encoding, head, head(states, segments)

    def loss(self, batch: Mapping[str, Array]) -> Losses:
        encoding, head, potentials = self(batch)
        if self.settings.class_weights:
            potentials = potentials._replace(emissions=potentials.emissions - self.handicap())
        return _per_token(batch, tags=head.loss(potentials, batch["tags"]), **encoding.losses)

    def predict(
        self, batch: Mapping[str, Array], temperature: Array
    ) -> tuple[dict[str, Any], Losses]:
        encoding, head, potentials = self(batch)
        tags, factors, loss = head.decode(potentials, temperature, batch["tags"])
        losses = _per_token(batch, tags=loss, **encoding.losses)
        return {"tags": tags, "factors": factors, **encoding.outputs}, losses


def favour_recall(params: Any, bias: float) -> Any:
    """The weights of a tagger that is less ready, by `bias`, to say O."""
    lowered = np.array(params["head"]["bias"])
    lowered[0, 0] -= bias
    return {**params, "head": {**params["head"], "bias": lowered}}


def _per_token(batch: Mapping[str, Array], **sums: Array) -> Losses:
    return Losses(sums, (batch["segments"] >= 0).sum())
