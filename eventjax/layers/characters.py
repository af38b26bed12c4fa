"""A word's vector from its spelling."""

import flax.linen as nn
import jax.numpy as jnp
from jax import Array

from eventjax.layers.compute import Compute, Linear


class CharacterConvolution(nn.Module):
    """A character CNN with max-pooling (dos Santos & Zadrozny 2014). Id 0 is padding.

    vector = max_i W [e(c[i]); ...; e(c[i + width - 1])] + b
    """

    characters: int
    filters: int
    width: int = 3
    size: int = 16  # of a character's vector
    compute: Compute = Compute()

    @nn.compact
    def __call__(self, ids: Array) -> Array:
        """Character ids, [..., length], to [..., filters]."""
        table = self.param("embedding", nn.initializers.normal(1.0), (self.characters, self.size))
        vectors = jnp.where(ids[..., None] > 0, table[ids], 0)
        count = ids.shape[-1] - self.width + 1
        windows = jnp.concatenate([vectors[..., i : i + count, :] for i in range(self.width)], -1)
        responses = Linear(self.filters, self.compute, name="filters")(windows)
        # A window counts if its middle is a character. The first always does, to keep this finite.
        real = (ids[..., self.width // 2 :][..., :count] > 0) | (jnp.arange(count) == 0)
        best = jnp.where(real[..., None], responses, -jnp.inf).max(axis=-2)
        return best + self.param("bias", nn.initializers.zeros, (self.filters,))
