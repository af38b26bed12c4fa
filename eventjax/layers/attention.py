"""Pooling groups of states. `groups` holds each state's group, or a negative number for none."""

import flax.linen as nn
import jax
import jax.numpy as jnp
from jax import Array

from eventjax.layers.compute import Compute, Linear


class Attention(nn.Module):
    """Additive attention with a learned context vector c (Yang et al. 2016), with no bias.

    weight[t] = softmax, over the states of t's group, of tanh(W h[t]) . c
    """

    compute: Compute = Compute()

    @nn.compact
    def __call__(self, states: Array, groups: Array, count: int) -> Array:
        """States [..., size], in `count` groups, to weights [...]; zero for a state in none."""
        size, real = states.shape[-1], groups >= 0
        context = self.param("context", nn.initializers.normal(size**-0.5), (size,))
        scores = (jnp.tanh(Linear(size, self.compute, name="key")(states)) * context).sum(-1)
        top = group_max(jax.lax.stop_gradient(scores), groups, count)[groups]
        return group_normalise(jnp.exp(jnp.where(real, scores - top, -jnp.inf)), groups, count)


def group_normalise(values: Array, groups: Array, count: int) -> Array:
    """Each value over its group's sum, or zero where that is zero."""
    totals = group_sum(values, groups, count)[groups]
    return values / jnp.where(totals > 0, totals, 1)


def group_sum(values: Array, groups: Array, count: int) -> Array:
    """Each group's sum: [*groups.shape, ...] to [count, ...]."""
    return jax.ops.segment_sum(_flat(values, groups), groups.ravel(), count)


def group_max(values: Array, groups: Array, count: int) -> Array:
    """Each group's maximum, in the shapes of `group_sum`; zero for an empty group."""
    top = jax.ops.segment_max(_flat(values, groups), groups.ravel(), count)
    return jnp.where(top == -jnp.inf, 0, top)


def _flat(values: Array, groups: Array) -> Array:
    return values.reshape(groups.size, *values.shape[groups.ndim :])
