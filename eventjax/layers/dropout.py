"""Dropout whose mask costs a few integer operations a value."""

import math

import flax.linen as nn
import jax
import jax.numpy as jnp
from jax import Array


def keep_mask(key: Array, rate: float, shape: tuple[int, ...]) -> Array:
    """True with probability 1 - rate.

    A multiply-and-shift hash of the position fuses into the operation that uses the mask, where
    `jax.random.bernoulli` runs twenty rounds of a cipher as a pass of its own.
    """
    first, second = jax.random.key_data(key)[:2]
    bits = jnp.arange(math.prod(shape), dtype=jnp.uint32).reshape(shape) + first
    bits = (bits * jnp.uint32(0x9E3779B1)) ^ second
    bits = (bits ^ (bits >> 16)) * jnp.uint32(0x7FEB352D)
    bits = (bits ^ (bits >> 15)) * jnp.uint32(0x846CA68B)
    return bits >= jnp.uint32(rate * 2**32)


class Dropout(nn.Module):
    """Inverted dropout (Srivastava et al. 2014): y = x * mask / (1 - rate).

    It is active only when `apply` is given a "dropout" key, as in a training step.
    """

    rate: float

    def __call__(self, x: Array) -> Array:
        if not self.rate or not self.has_rng("dropout"):
            return x
        keep = keep_mask(self.make_rng("dropout"), self.rate, x.shape)
        return jnp.where(keep, x / (1 - self.rate), 0)
