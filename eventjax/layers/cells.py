"""Recurrent cells: one step's elementwise arithmetic, after both matmuls.

Every cell is a function `step(gates, carry, extras) -> carry`:

    gates   [rows, gates * hidden]  the pre-activations W x + U h + b, concatenated
    carry   (h,) or (h, c), each [rows, hidden]
    extras  the step's other inputs, each [rows, hidden]; `Cell` says which

In the formulas a prime marks the new value, and `*` is elementwise.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import jax.numpy as jnp
import numpy as np
from jax import Array

Carry = tuple[Array, ...]


@dataclass(frozen=True)
class Cell:
    """A step function, and the weights that `Recurrent` must provide for it."""

    step: Callable[[Array, Carry, Sequence[Array]], Carry]
    biases: tuple[float, ...]  # the initial bias of each gate
    carry_size: int = 2  # 1 for (h,), 2 for (h, c)
    state_only_gates: int = 0  # how many of the last gates are U h + b, with no W x
    direct: bool = False  # whether the first extra is a projection of x that bypasses the gates
    peepholes: int = 0  # learned vectors, as the next extras
    masked: bool = False  # whether the last extra is a dropout mask for h


def lstm(gates: Array, carry: Carry, extras: Sequence[Array]) -> Carry:
    """The LSTM (Hochreiter & Schmidhuber 1997), with a forget gate (Gers et al. 2000).

    c' = sigmoid(f) * c + sigmoid(i) * tanh(u)
    h' = sigmoid(o) * tanh(c')
    """
    _, c = carry
    i, f, o, u = _activate(gates, sigmoids=3, tanhs=1)
    c = f * c + i * u
    return o * jnp.tanh(c), c


def peephole_lstm(gates: Array, carry: Carry, extras: Sequence[Array]) -> Carry:
    """An LSTM whose gates also read c, through diagonal weights p (Gers & Schmidhuber 2000).

    c' = sigmoid(f + p_f * c) * c + sigmoid(i + p_i * c) * tanh(u)
    h' = sigmoid(o + p_o * c') * tanh(c')
    """
    _, c = carry
    i, f, o, u = jnp.split(gates, 4, axis=1)
    peep_i, peep_f, peep_o = extras
    c = _sigmoid(f + peep_f * c) * c + _sigmoid(i + peep_i * c) * jnp.tanh(u)
    return _sigmoid(o + peep_o * c) * jnp.tanh(c), c


def gru(gates: Array, carry: Carry, extras: Sequence[Array]) -> Carry:
    """The GRU (Cho et al. 2014) in cuDNN's form, which resets after the matmul.

    n  = tanh(W_n x + b_x + sigmoid(r) * (U_n h + b_h))
    h' = sigmoid(z) * h + (1 - sigmoid(z)) * n
    """
    (h,), (from_x,) = carry, extras
    r, z, _ = _activate(gates, sigmoids=2, tanhs=1)
    _, _, from_h = jnp.split(gates, 3, axis=1)
    n = jnp.tanh(from_x + r * from_h)
    return (n + z * (h - n),)


def highway(gates: Array, carry: Carry, extras: Sequence[Array]) -> Carry:
    """The highway LSTM, under one dropout mask for each sequence (He et al. 2017).

    c' = sigmoid(f) * c + sigmoid(i) * tanh(u)
    h' = mask * (sigmoid(r) * sigmoid(o) * tanh(c') + (1 - sigmoid(r)) * (W_h x + b_h))
    """
    (_, c), (from_x, mask) = carry, extras
    i, f, o, r, u = _activate(gates, sigmoids=4, tanhs=1)
    c = f * c + i * u
    return mask * (from_x + r * (o * jnp.tanh(c) - from_x)), c


CELLS = {
    "lstm": Cell(lstm, biases=(0, 1, 0, 0)),
    "peephole_lstm": Cell(peephole_lstm, biases=(0, 1, 0, 0), peepholes=3),
    "gru": Cell(gru, biases=(0, 0, 0), carry_size=1, state_only_gates=1, direct=True),
    "highway": Cell(highway, biases=(0, 1, 0, 0, 0), direct=True, masked=True),
}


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
