"""A researcher's own module, which the tests copy into a project outside the repository."""

from __future__ import annotations

from dataclasses import dataclass, replace

import flax.linen as nn
import jax.numpy as jnp
import numpy as np
import optax

from eventjax.components import Amount
from eventjax.document import map_sentences
from eventjax.encoders.encoder import Encoder
from eventjax.heads.tags import Tags
from eventjax.layers.cells import Cell
from eventjax.layers.stacks import Stack
from eventjax.tasks.spans import Spans


class Elman(Cell):
    leak: Amount = 0  # a float, whatever its default looks like

    biases = (0,)

    def step(self, gates, carry, extras):
        return (jnp.tanh(gates) + self.leak * carry[0],)


@dataclass(frozen=True)
class Decay(Cell):
    keep: float = 0.5

    projections = 1

    def step(self, gates, carry, extras):
        return (self.keep * carry[0] + extras[0],)


class Capitals(Encoder):
    stack: Stack
    penalty: float = 0.01

    def featurise(self, sentence):
        return {"capital": np.array([token.istitle() for token in sentence.tokens], np.float32)}

    def __call__(self, x, batch):
        h = self.stack([*x, batch.tokens["capital"][..., None]], batch.segments)
        self.sow("losses", "size", self.penalty * (h**2).sum(-1).sum(where=batch.segments >= 0))
        return h


class Dense(Encoder):
    hidden: int = 5
    dropout: float = 0.25

    @nn.compact
    def __call__(self, x, batch):
        return nn.Dense(self.hidden)(jnp.concatenate(x, axis=-1))


class Scaled(Tags):
    scale: float = 1.0
    crf = False

    def loss(self, scores, targets):
        losses = super().loss(scores, targets)
        return losses._replace(sums={"scaled": self.scale * losses.sums["tags"]})


class Coded(Spans):
    code: str = "1"
    shout: bool = False

    layer = "entities"

    def gold(self, documents):
        def coded(s):
            return replace(s, entities=[replace(x, label=self.code) for x in s.triggers or ()])

        return map_sentences(documents, coded)


def heavy_ball(learning_rate: optax.Schedule, momentum: float = 0.9):
    return optax.sgd(learning_rate, momentum)


class Narrow(Elman):
    def step(self, gates, carry, extras):
        return (gates[:, :1],)


class Raising(Elman):
    def step(self, gates, carry, extras):
        raise ValueError("not today")


class RowsFirst(Encoder):
    def __call__(self, x, batch):
        return x[0].swapaxes(0, 1)


class Centred(Encoder):
    def __call__(self, x, batch):
        real = batch.segments[..., None] >= 0
        return x[0] - x[0].sum(0, where=real) / jnp.maximum(real.sum(0), 1)


class CountsPadding(Encoder):
    """It adds nothing as long as all the padding holds one word."""

    def __call__(self, x, batch):
        return x[0] + (x[0][-1] - x[0][-2])


class Unsummed(Tags):
    def loss(self, scores, targets):
        return super().loss(scores, targets)._replace(sums={"each": scores.emissions})


class Layerless(Spans):
    pass


def no_optimiser(learning_rate):
    return None
