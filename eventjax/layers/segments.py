"""Where sequences lie in packed rows.

`segments[time, rows]` numbers each row's sequences from 0 and holds -1 in the padding.
"""

import jax.numpy as jnp
from jax import Array


def starts(segments: Array) -> Array:
    """True at each sequence's first token, and throughout the padding."""
    before = jnp.pad(segments[:-1], ((1, 0), (0, 0)), constant_values=-1)
    return (segments != before) | (segments < 0)


def ends(segments: Array) -> Array:
    """True at each sequence's last token, and throughout the padding."""
    return starts(segments[::-1])[::-1]


def per_token(values: Array, segments: Array) -> Array:
    """Gives each token its sequence's value: [sequences, rows, ...] to [time, rows, ...]."""
    return values[jnp.maximum(segments, 0), jnp.arange(segments.shape[1])]


def slot_index(segments: Array) -> Array:
    """Each token's place in a flattened [sequences, rows] array; negative in the padding."""
    return segments * segments.shape[1] + jnp.arange(segments.shape[1])


def shift(values: Array, segments: Array, by: int) -> Array:
    """The values `by` tokens later, [time, rows, size]; zero past either end of the sequence."""
    times = jnp.arange(len(segments))[:, None] + by
    own = (jnp.roll(segments, -by, axis=0) == segments) & (times >= 0) & (times < len(segments))
    return jnp.where(own[..., None], jnp.roll(values, -by, axis=0), 0)
