"""How much arithmetic a step holds, and how fast the devices could do it."""

import math
from collections.abc import Callable
from typing import Any

import jax
import numpy as np
from jax.extend.core import jaxprs_in_params
from jax.interpreters.partial_eval import dce_jaxpr

from eventjax.devices import ROWS, Devices
from eventjax.layers.compute import Compute


def flops_per_token(step: Any, state: Any, batch: Any, devices: Devices) -> float:
    """In the matmuls that a compiled step needs, for each cell of its batch."""
    jaxpr = step.trace(state, devices.shard(batch)).jaxpr.jaxpr
    needed, _ = dce_jaxpr(jaxpr, [True] * len(jaxpr.outvars))
    return _flops(needed) * len(devices.mesh.local_devices) / batch.segments.size


def _flops(jaxpr: Any) -> int:
    """Of one device. XLA's own estimate counts a loop's body only once."""
    total = 0
    for equation in jaxpr.eqns:
        if equation.primitive.name == "dot_general":
            (summed, _), _ = equation.params["dimension_numbers"]
            inner = math.prod(equation.invars[0].aval.shape[axis] for axis in summed)
            total += 2 * inner * equation.outvars[0].aval.size
        turns = equation.params["length"] if equation.primitive.name == "scan" else 1
        total += turns * sum(map(_flops, jaxprs_in_params(equation.params)))
    return total


def large_matmul(devices: Devices, compute: Compute) -> tuple[Callable[[], None], float]:
    """A job in which every device multiplies two large matrices, and its FLOPs."""
    size = 2048 if devices.platform == "cpu" else 8192
    square = np.random.default_rng(0).random((size, size), np.float32)
    weights = devices.replicate(square)
    tile = devices.compile(lambda weights, _: weights[None], ROWS)
    rows = tile(weights, devices.shard(np.zeros((1, len(devices.mesh.local_devices)))))
    matmul = devices.compile(lambda weights, rows: compute.matmul(rows, weights), ROWS)
    return lambda: jax.block_until_ready(matmul(weights, rows)), 2.0 * size**3 * devices.count
