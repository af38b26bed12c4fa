"""The loop over time, for the recurrent layers and the CRF."""

from collections.abc import Callable
from typing import Any

import flax.linen as nn
import jax
import jax.numpy as jnp

Step = Callable[[Any, Any, Any], tuple[Any, Any]]  # constants, carry, inputs -> carry, outputs


def scan(
    step: Step, constants: Any, carry: Any, inputs: Any, reverse: bool = False, unroll: int = 1
) -> Any:
    """Runs `carry, outputs[t] = step(constants, carry, inputs[t])`, and returns the outputs.

    Inputs and outputs are trees of arrays, [time, ...]. `reverse` runs from the last step to the
    first, and leaves the outputs in the inputs' order.
    """
    return _loop(step, constants, carry, inputs, reverse, unroll)[1]


def scan_in_place(
    step: Step, constants: Any, carry: Any, inputs: Any, reverse: bool = False, unroll: int = 1
) -> Any:
    """`scan`, for a step whose first output has the shape of its first input, and replaces it.

    The write then goes to memory that was just read, and no second array is cleared and filled.
    """

    def read(buffer: Any, time: Any) -> Any:
        return jax.tree.map(lambda x: jax.lax.dynamic_index_in_dim(x, time, 0, False), buffer)

    def step_in_place(constants: Any, carried: Any, now: Any) -> tuple[Any, Any]:
        (carry, buffer, first), (time, others) = carried, now
        carry, (first, *others) = step(constants, carry, (first, *others))
        buffer = jax.tree.map(
            lambda x, y: jax.lax.dynamic_update_index_in_dim(x, y, time, 0), buffer, first
        )
        # The only read follows the write. XLA copies the whole array if their order is open.
        return (carry, buffer, read(buffer, time - 1 if reverse else time + 1)), others

    buffer, *others = inputs
    times = jnp.arange(len(jax.tree.leaves(buffer)[0]))
    carried = (carry, buffer, read(buffer, times[-1] if reverse else times[0]))
    steps = (times, others)
    (_, buffer, _), others = _loop(step_in_place, constants, carried, steps, reverse, unroll)
    return buffer, *others


def _loop(step: Step, constants: Any, carry: Any, inputs: Any, reverse: bool, unroll: int) -> Any:
    def loop(module: nn.Module) -> Any:
        return nn.scan(
            lambda _, carry, inputs: step(constants, carry, inputs),
            reverse=reverse,
            unroll=unroll,
            check_constancy_invariants=False,  # the check traces every step twice
        )(module, carry, inputs)

    # A scope of its own: the weights come as arguments, so that a custom gradient can wrap this.
    return nn.apply(loop, _Stateless(parent=None))({})


class _Stateless(nn.Module):
    """The module that `nn.scan` needs."""
