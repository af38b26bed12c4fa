"""One training step, for any network."""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jax import Array

from eventjax.devices import AXIS, REPLICATED, Devices
from eventjax.model.network import Network
from eventjax.packing.rows import Batch
from eventjax.training.optimiser import Optimisation


class TrainState(NamedTuple):
    params: Any
    average: Any  # a moving average of params, or None
    optimiser: Any
    step: Array
    seed: Array  # here, and not a constant, so that all seeds share one compiled step

    @property
    def weights(self) -> Any:
        """The parameters to predict with."""
        return self.params if self.average is None else self.average


class TrainStep:
    """Callable: (state, batch) to the next state, each loss term's mean and the gradient's norm."""

    def __init__(self, network: Network, devices: Devices, how: Optimisation, steps: int) -> None:
        """`steps` are those of an epoch."""
        self._network, self._devices, self._how = network, devices, how
        self._optimiser = how.transformation(steps)
        self.compiled = devices.compile(self._step, REPLICATED, donate=True)

    def __call__(self, state: TrainState, batch: Batch) -> tuple[TrainState, Any]:
        return self.compiled(state, self._devices.shard(batch))

    def start(self, params: Any, seed: int) -> TrainState:
        """The state before the first step."""

        def build(params: Any, seed: Array) -> TrainState:
            average = params if self._how.averaging else None
            return TrainState(params, average, self._optimiser.init(params), jnp.int32(0), seed)

        arguments = self._devices.replicate((params, np.int32(seed)))
        return jax.jit(build, out_shardings=self._devices.replicated)(*arguments)

    def _step(self, state: TrainState, batch: Batch) -> tuple[TrainState, Any]:
        key = jax.random.fold_in(jax.random.key(state.seed), state.step)
        key = jax.random.fold_in(key, jax.lax.axis_index(AXIS))

        def total(params: Any) -> Any:
            sums, count = self._network.run("loss", params, batch, rngs={"dropout": key})
            return sum(sums.values()), (sums, jnp.float32(count))

        # Divided afterwards, so that the devices wait for each other only once in a step.
        gradient, (sums, count) = jax.lax.psum(jax.grad(total, has_aux=True)(state.params), AXIS)
        terms, gradient = optax.tree.scale(1 / jnp.maximum(count, 1e-9), (sums, gradient))
        updates, optimiser = self._optimiser.update(gradient, state.optimiser, state.params)
        params = optax.apply_updates(state.params, updates)
        average = state.average and self._how.average(params, state.average, state.step)
        state = TrainState(params, average, optimiser, state.step + 1, state.seed)
        return state, (terms, optax.tree.norm(gradient))


def initial_weights(
    network: Network, batches: list[Batch], seed: int, shapes_only: bool = False
) -> Any:
    """`batches` has one for each head. What they share, each initialises alike."""

    def initialise(seed: Array, batches: list[Batch]) -> Any:
        parts = [network.init(jax.random.key(seed), batch)["params"] for batch in batches]
        return {name: weights for part in parts for name, weights in part.items()}

    if shapes_only:
        return jax.eval_shape(initialise, seed, batches)
    return jax.device_get(jax.jit(initialise)(seed, batches))
