"""Where a token stands from a marked word."""

import flax.linen as nn
from jax import Array

DISTANCE_SIZE = 16
RANDOM = nn.initializers.normal(0.4)  # the size of word vectors, beside which these stand


class Distance(nn.Module):
    """A learned vector for each signed distance up to `far`: [...] to [..., 16]."""

    far: int

    @nn.compact
    def __call__(self, offsets: Array) -> Array:
        table = self.param("embedding", RANDOM, (2 * self.far + 1, DISTANCE_SIZE))
        return table[offsets.clip(-self.far, self.far) + self.far]
