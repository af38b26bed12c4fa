"""How the arithmetic is carried out: choices that change speed and rounding, never the model."""

import functools
from dataclasses import dataclass

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

# An array, or pieces that stand side by side. A frozen piece kept apart costs no gradient.
Features = Array | list[Array]


@dataclass(frozen=True)
class Compute:
    precision: str = "float32"  # of products' operands; sums, states and weights stay float32
    unroll: int = 1  # time steps in one turn of a scan
    copy_transposed: bool = False  # whether a product is faster once its left side is turned over

    def product(self, left: Array, right: Array) -> Array:
        """[..., inner] times [inner, outer], at this precision in the gradient too."""
        return _product(self, left.reshape(-1, left.shape[-1]), right).reshape(*left.shape[:-1], -1)

    def outer_sum(self, left: Array, right: Array) -> Array:
        """[..., a] and [..., b] to [a, b]: a matrix's gradient, from its input's and output's."""
        turned = left.reshape(-1, left.shape[-1]).T
        if self.copy_transposed:
            turned = jax.lax.optimization_barrier(turned)
        return self.product(turned, right.reshape(-1, right.shape[-1]))


@functools.partial(jax.custom_vjp, nondiff_argnums=(0,))
def _product(compute: Compute, left: Array, right: Array) -> Array:
    algorithm: jax.lax.PrecisionLike = jax.lax.Precision.HIGHEST
    if compute.precision == "bfloat16":
        algorithm = jax.lax.DotAlgorithmPreset.BF16_BF16_F32
    return jnp.dot(left, right, precision=algorithm, preferred_element_type=jnp.float32)


_product.defvjp(
    lambda compute, left, right: (_product(compute, left, right), (left, right)),
    lambda compute, sides, d: (compute.product(d, sides[1].T), compute.outer_sum(sides[0], d)),
)


class Linear(nn.Module):
    """A product with a learned matrix, and no bias."""

    size: int
    compute: Compute
    initial: nn.initializers.Initializer = nn.initializers.variance_scaling(1, "fan_in", "uniform")

    @nn.compact
    def __call__(self, x: Features) -> Array:
        pieces = jax.tree.leaves(x)
        ends = np.cumsum([piece.shape[-1] for piece in pieces]).tolist()
        kernel = self.param("kernel", self.initial, (ends[-1], self.size))
        products = map(self.compute.product, pieces, jnp.split(kernel, ends[:-1]))
        return functools.reduce(jnp.add, products)
