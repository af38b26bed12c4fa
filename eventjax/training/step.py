"""One training step, for any network."""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jax import Array

from eventjax.config import Settings
from eventjax.models.network import Network
from eventjax.training.mesh import AXIS, REPLICATED, Devices


class State(NamedTuple):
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
    """Callable: (state, batch) to the next state and [mean loss, gradient norm]."""

    def __init__(self, network: Network, devices: Devices, steps_per_epoch: int) -> None:
        self._network, self._devices = network, devices
        self._optimiser = _optimiser(network.settings, steps_per_epoch)
        self.compiled = devices.compile(self._step, REPLICATED, donate=True)

    def __call__(self, state: State, batch: Any) -> tuple[State, Array]:
        return self.compiled(state, self._devices.shard(batch))

    def start(self, params: Any) -> State:
        """The state before the first step."""

        def build(params: Any, seed: Array) -> State:
            average = params if self._network.settings.averaging else None
            return State(params, average, self._optimiser.init(params), jnp.int32(0), seed)

        arguments = self._devices.replicate((params, np.int32(self._network.settings.seed)))
        return jax.jit(build, out_shardings=self._devices.replicated)(*arguments)

    def _step(self, state: State, batch: Any) -> tuple[State, Array]:
        settings = self._network.settings
        key = jax.random.fold_in(jax.random.key(state.seed), state.step)
        key = jax.random.fold_in(key, jax.lax.axis_index(AXIS))

        def summed_loss(params: Any) -> tuple[Array, Array]:
            losses: Any = self._network.apply(
                {"params": params}, batch, rngs={"dropout": key}, method="loss"
            )
            return losses.total, jnp.float32(losses.size)

        # Divided afterwards, so that the devices wait for each other only once in a step.
        sums = jax.value_and_grad(summed_loss, has_aux=True)(state.params)
        (loss, size), gradient = jax.lax.psum(sums, AXIS)
        scale = 1 / jnp.maximum(size, 1e-9)
        loss, gradient = optax.tree.scale(scale, (loss, gradient))
        updates, optimiser = self._optimiser.update(gradient, state.optimiser, state.params)
        params, average = optax.apply_updates(state.params, updates), state.average
        if average is not None:  # early on it forgets faster, or it would hold the random start
            share = jnp.maximum(1 - settings.averaging, 9 / (10 + state.step))
            average = optax.incremental_update(params, average, share)
        report = jnp.stack([loss, optax.tree.norm(gradient)])
        return State(params, average, optimiser, state.step + 1, state.seed), report


def initial_params(network: Network, batch: Any) -> Any:
    def initialise(seed: Array, batch: Any) -> Any:
        return network.init(jax.random.key(seed), batch, method="loss")["params"]

    return jax.device_get(jax.jit(initialise)(network.settings.seed, batch))


def _optimiser(settings: Settings, steps_per_epoch: int) -> optax.GradientTransformation:
    def rate(step: Any) -> Array:
        """Never a function of `epochs`: a run given more epochs equals one that always had them."""
        warm = jnp.minimum(1, (step + 1) / (settings.warmup_steps + 1))
        halvings = step / (settings.half_life * steps_per_epoch) if settings.half_life else 0
        return settings.learning_rate * warm * 0.5**halvings

    return optax.chain(
        optax.clip_by_global_norm(settings.clip_norm) if settings.clip_norm else optax.identity(),
        optax.adamw(rate, weight_decay=settings.weight_decay, mask=_matrices),
    )


def _matrices(params: Any) -> Any:
    """Weight decay spares biases, tables and the CRF's transitions."""
    return jax.tree.map_with_path(lambda path, _: path[-1].key in ("kernel", "recurrent"), params)
