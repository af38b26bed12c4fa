"""One prediction step, for any network."""

from typing import Any

import jax
import jax.numpy as jnp
from jax import Array

from eventjax.models.network import Network
from eventjax.training.mesh import AXIS, REPLICATED, ROWS, Devices


def predict_step(network: Network, devices: Devices) -> Any:
    """From (weights, temperature) and a batch to outputs, and each device's loss and its size."""

    def step(state: Any, batch: Any) -> tuple[Any, Array]:
        params, temperature = state
        result: Any = network.apply({"params": params}, batch, temperature, method="predict")
        outputs, losses = result
        # Summed on the host: with no collective, one host's devices never wait for each other.
        result = outputs, jnp.stack([losses.total, losses.size])[:, None]
        return jax.lax.all_gather(result, AXIS, axis=1, tiled=True) if devices.hosts > 1 else result

    return devices.compile(step, REPLICATED if devices.hosts > 1 else ROWS)
