"""Recurrent cells: one step's elementwise arithmetic, after both matmuls.

A cell has a method `step(gates, carry, extras) -> carry`:

    gates   [rows, gates * hidden]  the pre-activations W x + U h + b, concatenated
    carry   (h,) or (h, c), each [rows, hidden]
    extras  the step's other inputs, each [rows, hidden]; `Cell` says which

In the formulas a prime marks the new value, and `*` is elementwise.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import jax.numpy as jnp
import numpy as np
from jax import Array

from eventjax.components import Rate, Registry

Carry = tuple[Array, ...]


@dataclass(frozen=True)
class Cell:
    """A step, and the weights that `Recurrent` must provide for it. It needs no derivative."""

    biases: ClassVar[tuple[float, ...]] = ()  # the initial bias of each gate that reads h
    carry_size: ClassVar[int] = 1  # 1 for (h,), 2 for (h, c)
    state_only_gates: ClassVar[int] = 0  # how many of the last gates are U h + b, with no W x
    projections: ClassVar[int] = 0  # W x + b that bypass the gates, as the first extras

    @property
    def vectors(self) -> int:
        """How many learned vectors are the next extras."""
        return 0

    @property
    def mask_rate(self) -> float | None:
        """If a number, the last extra is a dropout mask, one for each sequence."""
        return None

    def step(self, gates: Array, carry: Carry, extras: Sequence[Array]) -> Carry:
        raise NotImplementedError


@dataclass(frozen=True)
class LSTM(Cell):
    """The LSTM (Hochreiter & Schmidhuber 1997), with a forget gate (Gers et al. 2000).

    c' = sigmoid(f + p_f * c) * c + sigmoid(i + p_i * c) * tanh(u)
    h' = sigmoid(o + p_o * c') * tanh(c')

    The diagonal weights p are zero without `peepholes` (Gers & Schmidhuber 2000).
    """

    peepholes: bool = False

    biases, carry_size = (0, 1, 0, 0), 2

    @property
    def vectors(self) -> int:
        return 3 if self.peepholes else 0

    def step(self, gates: Array, carry: Carry, extras: Sequence[Array]) -> Carry:
        _, c = carry
        if not self.peepholes:
            i, f, o, u = _activate(gates, sigmoids=3, tanhs=1)
            c = f * c + i * u
            return o * jnp.tanh(c), c
        (i, f, o, u), (peep_i, peep_f, peep_o) = jnp.split(gates, 4, axis=1), extras
        c = _sigmoid(f + peep_f * c) * c + _sigmoid(i + peep_i * c) * jnp.tanh(u)
        return _sigmoid(o + peep_o * c) * jnp.tanh(c), c


class GRU(Cell):
    """The GRU (Cho et al. 2014) in cuDNN's form, which resets after the matmul.

    n  = tanh(W_n x + b_x + sigmoid(r) * (U_n h + b_h))
    h' = sigmoid(z) * h + (1 - sigmoid(z)) * n
    """

    biases, state_only_gates, projections = (0, 0, 0), 1, 1

    def step(self, gates: Array, carry: Carry, extras: Sequence[Array]) -> Carry:
        (h,), (from_x,) = carry, extras
        r, z, _ = _activate(gates, sigmoids=2, tanhs=1)
        _, _, from_h = jnp.split(gates, 3, axis=1)
        n = jnp.tanh(from_x + r * from_h)
        return (n + z * (h - n),)


@dataclass(frozen=True)
class Highway(Cell):
    """The highway LSTM, under one dropout mask for each sequence (He et al. 2017).

    c' = sigmoid(f) * c + sigmoid(i) * tanh(u)
    h' = mask * (sigmoid(r) * sigmoid(o) * tanh(c') + (1 - sigmoid(r)) * (W_h x + b_h))
    """

    recurrent_dropout: Rate = 0.0

    biases, carry_size, projections = (0, 1, 0, 0, 0), 2, 1

    @property
    def mask_rate(self) -> float:
        return self.recurrent_dropout

    def step(self, gates: Array, carry: Carry, extras: Sequence[Array]) -> Carry:
        (_, c), (from_x, mask) = carry, extras
        i, f, o, r, u = _activate(gates, sigmoids=4, tanhs=1)
        c = f * c + i * u
        return mask * (from_x + r * (o * jnp.tanh(c) - from_x)), c


CELLS = Registry("cell", Cell, {"lstm": LSTM, "gru": GRU, "highway": Highway})


def _activate(gates: Array, sigmoids: int, tanhs: int) -> list[Array]:
    """Splits the gates, the first through a sigmoid and the rest through tanh.

    sigmoid(x) = tanh(x / 2) / 2 + 1 / 2, so one tanh serves them all. Splitting before it nearly
    doubles a step's time on CPU.
    """
    count = sigmoids + tanhs
    scales = np.array([0.5] * sigmoids + [1.0] * tanhs, np.float32).repeat(gates.shape[1] // count)
    squashed = jnp.split(jnp.tanh(gates * scales), count, axis=1)
    return [gate * 0.5 + 0.5 for gate in squashed[:sigmoids]] + squashed[sigmoids:]


def _sigmoid(x: Array) -> Array:
    return jnp.tanh(x * 0.5) * 0.5 + 0.5
