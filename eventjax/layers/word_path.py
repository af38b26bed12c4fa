"""A path from each word to the output that bypasses its context."""

import flax.linen as nn
import jax.numpy as jnp
from jax import Array

from eventjax.components import OptionalSize, Rate
from eventjax.layers.compute import Compute, Features, Linear
from eventjax.layers.dropout import Dropout


class WordPath(nn.Module, kw_only=True):
    """[states; relu(x W)], or the states alone if its size is 0.

    Half the tokens lose their states in training, so that the word alone must do. On a small
    corpus the recurrent layers would otherwise memorise the sentences.
    """

    compute: Compute
    word_path: OptionalSize = 0
    dropout: Rate = 0.0

    @nn.compact
    def __call__(self, x: Features, states: Array) -> Array:
        if not self.word_path:
            return states
        linear = Linear(self.word_path, self.compute)
        nn.share_scope(self, linear)
        states *= Dropout(0.5)(jnp.ones((*states.shape[:2], 1)))
        return jnp.concatenate([states, Dropout(self.dropout)(nn.relu(linear(x)))], axis=-1)
