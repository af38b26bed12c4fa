"""How the arithmetic is carried out: choices that change speed and rounding, never the model."""

import functools
from dataclasses import dataclass

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

# An array, or parts that act as if concatenated. A frozen part kept apart costs no gradient.
Features = Array | list[Array]


@dataclass(frozen=True)
class Compute:
    """What suits a device. `Devices.compute` chooses it."""

    precision: str = "float32"  # of matmuls' operands; sums, states and weights stay float32
    unroll: int = 1  # time steps in one iteration of a scan
    copy_transposed: bool = False  # whether to copy a transposed left operand before a matmul

    def matmul(self, left: Array, right: Array) -> Array:
        """[..., inner] times [inner, outer], at this precision in the gradient too."""
        return _matmul(self, left.reshape(-1, left.shape[-1]), right).reshape(*left.shape[:-1], -1)

    def kernel_gradient(self, x: Array, d_y: Array) -> Array:
        """For y = x W, dW = x^T d_y: [..., inner] and [..., outer] to [inner, outer]."""
        transposed = x.reshape(-1, x.shape[-1]).T
        if self.copy_transposed:
            transposed = jax.lax.optimization_barrier(transposed)
        return self.matmul(transposed, d_y.reshape(-1, d_y.shape[-1]))


@functools.partial(jax.custom_vjp, nondiff_argnums=(0,))
def _matmul(compute: Compute, left: Array, right: Array) -> Array:
    algorithm: jax.lax.PrecisionLike = jax.lax.Precision.HIGHEST
    if compute.precision == "bfloat16":
        algorithm = jax.lax.DotAlgorithmPreset.BF16_BF16_F32
    return jnp.dot(left, right, precision=algorithm, preferred_element_type=jnp.float32)


def _matmul_fwd(compute: Compute, left: Array, right: Array) -> tuple[Array, tuple[Array, Array]]:
    return _matmul(compute, left, right), (left, right)


def _matmul_bwd(compute: Compute, operands: tuple[Array, Array], d: Array) -> tuple[Array, Array]:
    left, right = operands
    return compute.matmul(d, right.T), compute.kernel_gradient(left, d)


_matmul.defvjp(_matmul_fwd, _matmul_bwd)


class Linear(nn.Module):
    """y = x W, with no bias: [..., inner] to [..., size]."""

    size: int
    compute: Compute
    initial: nn.initializers.Initializer = nn.initializers.variance_scaling(1, "fan_in", "uniform")

    @nn.compact
    def __call__(self, x: Features) -> Array:
        parts = jax.tree.leaves(x)
        ends = np.cumsum([part.shape[-1] for part in parts]).tolist()
        kernel = self.param("kernel", self.initial, (ends[-1], self.size))
        terms = map(self.compute.matmul, parts, jnp.split(kernel, ends[:-1]))
        return functools.reduce(jnp.add, terms)


def extend(parts: list[Array], *more: Array) -> list[Array]:
    """With more features. The first part stays apart, as it may be frozen word vectors."""
    first, *others = *parts, *more
    return [first, jnp.concatenate(others, axis=-1)] if others else [first]
