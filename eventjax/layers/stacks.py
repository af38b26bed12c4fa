"""Recurrent layers on top of each other."""

from typing import Annotated, Any, Literal

import flax.linen as nn
import jax.numpy as jnp
from jax import Array

from eventjax.components import Range, Rate, Size
from eventjax.layers.cells import CELLS, Cell
from eventjax.layers.compute import Compute, Features
from eventjax.layers.dropout import Dropout
from eventjax.layers.recurrence import Recurrent, Shared


class Stack(nn.Module):
    """Recurrent layers, each of which reads the output of the one below.

        y[l]      = dropout(layer_l(output[l-1]))
        x[l]      = x[l-1] + y[l]              with `residual` (He et al. 2016), else y[l]
        output[l] = dropout(layer_norm(x[l]))  with `layer_norm` (Ba et al. 2016), else x[l]

    The first layer reads the inputs and has no residual connection. "both" concatenates a forward
    and a backward layer at each depth. "alternating" runs the first layer forward, the second
    backward, and so on: the DB-LSTM of Zhou & Xu (2015).
    """

    cell: Annotated[Cell, CELLS]
    hidden: Size = 128  # in each direction
    layers: Annotated[int, Range(1, 65)] = 8
    direction: Literal["alternating", "both", "forward"] = "alternating"
    residual: bool = True
    layer_norm: bool = False
    dropout: Rate = 0.0
    compute: Compute = Compute()
    reach: int | None = None  # the most tokens that a layer sees to either side

    @nn.compact
    def __call__(self, inputs: Features, segments: Array, shared: Shared | None = None) -> Array:
        """[time, rows, size] to [time, rows, hidden], or twice that for both directions."""
        x: Any = None  # the residual path
        for depth in range(self.layers):
            outputs = [
                Recurrent(
                    self.cell,
                    self.hidden,
                    reverse,
                    self.compute,
                    self.reach,
                    name=f"{'backward' if reverse else 'forward'}_{depth}",
                )(inputs, segments, None if depth else shared)
                for reverse in self._reversals(depth)
            ]
            y = Dropout(self.dropout)(jnp.concatenate(outputs, axis=-1))
            x = x + y if self.residual and depth else y
            inputs = output = x
            if self.layer_norm:
                inputs = output = Dropout(self.dropout)(nn.LayerNorm(name=f"norm_{depth}")(x))
        return output

    def _reversals(self, depth: int) -> list[bool]:
        """For each layer at this depth, whether it runs backward."""
        ways = {"forward": [False], "both": [False, True], "alternating": [depth % 2 == 1]}
        return ways[self.direction]
