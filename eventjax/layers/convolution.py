"""A convolution with max-pooling over the window around each token."""

import functools

import flax.linen as nn
import jax
import jax.numpy as jnp
from jax import Array

from eventjax.layers import segments as packed
from eventjax.layers.compute import Compute, Features, Linear


class WindowConvolution(nn.Module):
    """The CNN of Kim (2014), over each token's window as in Nguyen & Grishman (2015).

        response[s] = relu(W [x[s]; ...; x[s + width - 1]] + b)
        output[t]   = the maximum response of the n-grams within `reach` tokens of t

    Each response is computed once, and all the windows that hold its n-gram share it.
    """

    filters: int  # of each width
    reach: int  # of a window, to either side
    widths: tuple[int, ...] = (2, 3, 4)
    compute: Compute = Compute()

    @nn.compact
    def __call__(self, x: Features, segments: Array) -> Array:
        """[time, rows, size] to [time, rows, filters * len(widths)]."""
        pooled = []
        for nominal in self.widths:
            name, width = f"width_{nominal}", min(nominal, 2 * self.reach + 1)
            ngrams = [
                jnp.concatenate([packed.shift(part, segments, i) for i in range(width)], axis=-1)
                for part in jax.tree.leaves(x)
            ]
            bias = self.param(f"{name}_bias", nn.initializers.zeros, (self.filters,))
            # After the ReLU, the zeros beyond a sentence cannot win the maximum.
            responses = nn.relu(Linear(self.filters, self.compute, name=name)(ngrams) + bias)
            starts = range(-self.reach, self.reach - width + 2)
            shifted = (packed.shift(responses, segments, start) for start in starts)
            pooled.append(functools.reduce(lambda a, b: jnp.where(a > b, a, b), shifted))
        return jnp.concatenate(pooled, axis=-1)
