"""One block of BERT (Devlin et al., 2019), over packed rows."""

from functools import partial

import flax.linen as nn
import jax
import jax.numpy as jnp
from jax import Array

from eventjax.layers.compute import Compute
from eventjax.transformer.architecture import Architecture


class TransformerBlock(nn.Module):
    """Self-attention and a feed-forward network, each with post-norm (Vaswani et al. 2017).

    x = layer_norm(x + attention_output(attention(query(x), key(x), value(x))))
    y = layer_norm(x + output(activation(intermediate(x))))
    """

    sizes: Architecture
    compute: Compute

    @nn.compact
    def __call__(self, x: Array, segments: Array) -> Array:
        """[time, rows, hidden] to the same shape. `segments` is [time, rows]."""
        sizes = self.sizes
        dense = partial(nn.Dense, features=sizes.hidden_size, dot_general=self._matmul)
        norm = partial(nn.LayerNorm, sizes.layer_norm_eps, use_fast_variance=False)
        query, key, value = (dense(name=name)(x) for name in ("query", "key", "value"))
        attended = self._attend(query, key, value, segments)
        x = norm(name="attention_norm")(x + dense(name="attention_output")(attended))
        inner = self._activate(dense(features=sizes.intermediate_size, name="intermediate")(x))
        return norm(name="output_norm")(x + dense(name="output")(inner))

    def _matmul(self, x: Array, kernel: Array, *_: object, **__: object) -> Array:
        """In place of `lax.dot_general`, at the precision that suits the device."""
        return self.compute.matmul(x, kernel)

    def _attend(self, query: Array, key: Array, value: Array, segments: Array) -> Array:
        """softmax(Q K^T / sqrt(size)) V for each head, with the heads concatenated.

        A piece attends to its own sequence only. Padding attends to padding, which keeps it finite.
        `jax.nn.dot_product_attention` is slower on a CPU.
        """
        time, rows, hidden = query.shape
        query, key, value = (  # [rows, heads, time, size]
            x.reshape(time, rows, self.sizes.num_attention_heads, -1).transpose(1, 2, 0, 3)
            for x in (query, key, value)
        )
        scores = query @ key.swapaxes(2, 3) * query.shape[-1] ** -0.5
        same_sequence = segments.T[:, None, :, None] == segments.T[:, None, None, :]
        weights = jax.nn.softmax(jnp.where(same_sequence, scores, -jnp.inf))
        return (weights @ value).transpose(2, 0, 1, 3).reshape(time, rows, hidden)

    def _activate(self, x: Array) -> Array:
        if self.sizes.hidden_act == "gelu":  # jax.nn.gelu takes erfc, which is slower
            return 0.5 * x * (1 + jax.lax.erf(x * 0.5**0.5))
        return nn.relu(x) if self.sizes.hidden_act == "relu" else nn.gelu(x, approximate=True)
