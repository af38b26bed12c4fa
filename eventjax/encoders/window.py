"""A window around each word, read by a CNN beside a BiLSTM."""

from typing import Annotated

import flax.linen as nn
import jax.numpy as jnp
from jax import Array

from eventjax.components import Range, Size
from eventjax.encoders.encoder import Encoder
from eventjax.layers.compute import Linear
from eventjax.layers.convolution import WindowConvolution
from eventjax.layers.dropout import Dropout
from eventjax.layers.stacks import Stack
from eventjax.packing.rows import Batch


class Window(Encoder, kw_only=True):
    recurrent: Stack
    window: Annotated[int, Range(1, 32, odd=True)] = 9
    filters: Size = 200

    @nn.compact
    def __call__(self, x: list[Array], batch: Batch) -> Array:
        stack, reach = self.recurrent, self.window // 2
        cnn = WindowConvolution(self.filters, reach, compute=stack.compute, name="cnn")
        # The BiLSTM is read at the middle word, so each direction runs over half the window.
        lstm = stack.copy(reach=reach, dropout=0.0, name="stack")
        both = jnp.concatenate([cnn(x, batch.segments), lstm(x, batch.segments)], axis=-1)
        dropout, dense = Dropout(stack.dropout), Linear(stack.hidden, stack.compute, name="dense")
        bias = self.param("dense_bias", nn.initializers.zeros, (stack.hidden,))
        return dropout(nn.relu(dense(dropout(both)) + bias))
