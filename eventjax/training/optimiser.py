"""How gradients become changes of the weights."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

import jax
import jax.numpy as jnp
import optax
from jax import Array

from eventjax.components import Amount, Count, Rate, Registry


def adamw(
    learning_rate: optax.Schedule, weight_decay: Amount = 0.0
) -> optax.GradientTransformation:
    return optax.adamw(learning_rate, weight_decay=weight_decay, mask=matrices)


def matrices(weights: Any) -> Any:
    """A mask for weight decay, which spares biases, tables and the CRF's transitions."""
    return jax.tree.map_with_path(lambda path, _: path[-1].key in ("kernel", "recurrent"), weights)


OPTIMISERS = Registry("optimiser", None, {"adamw": adamw})


@dataclass(frozen=True, kw_only=True)
class Optimisation:
    optimiser: Annotated[Callable[..., optax.GradientTransformation], OPTIMISERS]
    learning_rate: Amount = 1e-3
    warmup_steps: Count = 0
    half_life: Amount = 0.0
    clip_norm: Amount = 1.0
    averaging: Rate = 0.0

    def transformation(self, steps_per_epoch: int) -> optax.GradientTransformation:
        clip = optax.clip_by_global_norm(self.clip_norm) if self.clip_norm else optax.identity()
        return optax.chain(clip, self.optimiser(learning_rate=self.schedule(steps_per_epoch)))

    def schedule(self, steps_per_epoch: int) -> optax.Schedule:
        """Never a function of `epochs`: a run given more epochs equals one that always had them."""
        half_life = self.half_life * steps_per_epoch
        decay = optax.exponential_decay(self.learning_rate, half_life, 0.5)
        return lambda step: decay(step) * jnp.minimum(1, (step + 1) / (self.warmup_steps + 1))

    def average(self, weights: Any, average: Any, step: Array) -> Any:
        """Early on it forgets faster, or it would hold the random start."""
        share = jnp.maximum(1 - self.averaging, 9 / (10 + step))
        return optax.incremental_update(weights, average, share)
