"""One recurrent layer over packed rows, for any cell, with its own backpropagation through time.

    gates[t] = W x[t] + U h[t-1] + b
    carry[t] = cell(gates[t], carry[t-1], extras[t])

The carry is reset to zero where a sequence begins. W x is one matmul for all steps, before the
loop, as in Appleyard et al. (2016).
"""

from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import flax.linen as nn
import jax
import jax.numpy as jnp
from jax import Array

from eventjax.layers import segments as packed
from eventjax.layers.cells import Carry, Cell
from eventjax.layers.compute import Compute, Features, Linear
from eventjax.layers.dropout import Dropout
from eventjax.layers.scan import scan, scan_in_place


class Shared(NamedTuple):
    """An input that many tokens have in common, and that is therefore projected once."""

    values: Array  # [count, size]
    which: Array  # [time, rows]: each token's index into `values`


class Recurrent(nn.Module):
    """Reads each sequence of a packed row in one direction, from a zero state."""

    cell: Cell
    hidden: int
    reverse: bool = False
    compute: Compute = Compute()
    reach: int | None = None  # if given, each token's state starts from zero this many tokens away

    @nn.compact
    def __call__(self, x: Features, segments: Array, shared: Shared | None = None) -> Array:
        """[time, rows, size] to h, [time, rows, hidden]. `shared` acts as if concatenated to x."""
        cell, hidden, gates = self.cell, self.hidden, len(self.cell.biases)

        def project(name: str, size: int) -> Array:
            result = Linear(size, self.compute, name=name)(x)
            if shared is None:
                return result
            once = Linear(size, self.compute, name=f"shared_{name}")(shared.values)
            return result + once[shared.which]

        shape, zeros = (*segments.shape, hidden), nn.initializers.zeros
        weights, projected, extras = None, jnp.zeros((*segments.shape, 0)), []
        if gates:
            bias = self.param(
                "bias", lambda _: jnp.repeat(jnp.array(cell.biases, jnp.float32), hidden)
            )
            weights = _Weights(
                self.param("recurrent", _orthogonal_gates, hidden, gates), bias[None]
            )
            projected = project("input", (gates - cell.state_only_gates) * hidden)
            projected = jnp.pad(projected, ((0, 0), (0, 0), (0, cell.state_only_gates * hidden)))
        if size := cell.projections * hidden:
            direct = project("direct", size) + self.param("direct_bias", zeros, (size,))
            extras += jnp.split(direct, cell.projections, axis=-1)
        if cell.vectors:
            vectors = self.param("peepholes", zeros, (cell.vectors, hidden))
            extras += [jnp.broadcast_to(vector, shape) for vector in vectors]
        if cell.mask_rate is not None:
            extras.append(packed.per_token(Dropout(cell.mask_rate)(jnp.ones(shape)), segments))

        resets = packed.ends(segments) if self.reverse else packed.starts(segments)
        inputs = _Inputs(projected, extras, resets[..., None].astype(jnp.int32))
        spec = _Spec(cell, hidden, self.reverse, self.compute)
        if self.reach is None:
            return _recur(spec, weights, inputs)
        return _recur_in_windows(spec, weights, inputs, self.reach).reshape(shape)


def _orthogonal_gates(key: Array, hidden: int, gates: int) -> Array:
    """[hidden, gates * hidden]: an orthogonal matrix for each gate (Saxe et al. 2014)."""
    # One at a time: batched QRs deadlock XLA's CPU thread pool when there are few cores.
    return jnp.hstack([jax.random.orthogonal(k, hidden) for k in jax.random.split(key, gates)])


class _Weights(NamedTuple):
    recurrent: Array  # U, [hidden, gates * hidden]
    bias: Array  # b, [1, gates * hidden]; added in the loop, where it costs no pass of its own


class _Inputs(NamedTuple):
    projected: Array  # W x, [time, rows, gates * hidden]
    extras: list[Array]  # each [time, rows, hidden]
    resets: Array  # [time, rows, 1]: 1 where the step starts from a zero carry


@dataclass(frozen=True)
class _Spec:
    """All that is static when a layer's forward and backward loops are compiled."""

    cell: Cell
    hidden: int
    reverse: bool
    compute: Compute

    def matmul(self, left: Array, weights: Array) -> Array:
        return self.compute.matmul(left.astype(weights.dtype), weights)

    def zero_carry(self, rows: int) -> Carry:
        return (jnp.zeros((rows, self.hidden)),) * self.cell.carry_size


def _recur_in_windows(spec: _Spec, weights: Any, inputs: _Inputs, reach: int) -> Array:
    """Each token's h after reading only the `reach` tokens before it, [time * rows, hidden].

    Every token becomes a row that holds its window, and the projections serve them all.
    """
    if spec.reverse:
        offsets, first_step, last_step = range(reach + 1), reach, 0
    else:
        offsets, first_step, last_step = range(-reach, 1), 0, reach

    def windows(values: Array) -> Array:
        shifted = jnp.stack([jnp.roll(values, -offset, axis=0) for offset in offsets])
        return shifted.reshape(len(offsets), inputs.resets.size, values.shape[-1])

    inputs = jax.tree.map(windows, inputs)
    inputs = inputs._replace(resets=inputs.resets.at[first_step].set(1))
    return _recur(spec, weights, inputs)[last_step]


def _recur(spec: _Spec, weights: _Weights | None, inputs: _Inputs) -> Array:
    """h, [time, rows, hidden]. With no U, a step is elementwise, and JAX's own gradient serves."""
    return (_with_own_gradient if weights else _forward)(spec, weights, inputs)


@partial(jax.custom_vjp, nondiff_argnums=(0,))
def _with_own_gradient(spec: _Spec, weights: _Weights, inputs: _Inputs) -> Array:
    return _forward(spec, weights, inputs)


def _forward(spec: _Spec, weights: Any, inputs: _Inputs, record: bool = False) -> Any:
    """Stacks each step's h or, with `record`, its gates, its h and the c that it started from."""

    def step(weights: _Weights, carry: Carry, now: Any) -> tuple[Carry, Any]:
        gates, extras, reset = now
        before = _reset(carry, reset)
        if weights:
            gates = gates + spec.matmul(before[0], weights.recurrent) + weights.bias
        after = spec.cell.step(gates, before, extras)
        return after, (gates, after[0], before[1:]) if record else after[0]

    if weights:
        weights = weights._replace(recurrent=weights.recurrent.astype(spec.compute.precision))
    zeros = spec.zero_carry(rows=inputs.resets.shape[1])
    loop = scan_in_place if record else scan
    return loop(step, weights, zeros, inputs, spec.reverse, spec.compute.unroll)


def _reset(carry: Carry, reset: Array) -> Carry:
    return tuple(jnp.where(reset > 0, 0.0, part) for part in carry)


def _recur_fwd(spec: _Spec, weights: _Weights, inputs: _Inputs) -> tuple[Array, Any]:
    gates, h, c_before = _forward(spec, weights, inputs, record=True)
    return h, (weights, h, gates, c_before, inputs.extras, inputs.resets)


def _recur_bwd(spec: _Spec, residuals: Any, d_output: Array) -> tuple[_Weights, Any]:
    """Backpropagation through time (Werbos 1990), with dU left to one matmul after the loop.

        d_gates[t], d_carry[t-1] = the cell's VJP of d_carry[t], with d_output[t] added to d_h[t]
        d_h[t-1] += d_gates[t] U^T
        dU = sum_t h[t-1]^T d_gates[t];  db = sum_t d_gates[t]

    JAX's own would add a small matmul to dU at every step, and store each of the cell's
    intermediates. Recomputing those from the gates is faster than reading them back.
    """
    weights, h, gates, c_before, extras, resets = residuals
    (h_before,) = _reset((jnp.roll(h, -1 if spec.reverse else 1, axis=0),), resets)

    def step(transposed: Array, d_carry: Carry, now: Any) -> tuple[Carry, Any]:
        gates, before, extras, reset, d_output = now
        _, cell_vjp = jax.vjp(spec.cell.step, gates, before, extras)
        d_gates, (d_h, *d_c), d_extras = cell_vjp((d_carry[0] + d_output, *d_carry[1:]))
        d_h += spec.matmul(d_gates, transposed)
        return _reset((d_h, *d_c), reset), (d_gates, d_extras)

    d_gates, d_extras = scan_in_place(
        step,
        weights.recurrent.astype(spec.compute.precision).T,
        spec.zero_carry(rows=h.shape[1]),
        (gates, (h_before, *c_before), extras, resets, d_output),
        reverse=not spec.reverse,
        unroll=spec.compute.unroll,
    )
    d_weights = _Weights(spec.compute.kernel_gradient(h_before, d_gates), d_gates.sum((0, 1))[None])
    return d_weights, _Inputs(d_gates, d_extras, None)  # type: ignore[arg-type]


_with_own_gradient.defvjp(_recur_fwd, _recur_bwd)
