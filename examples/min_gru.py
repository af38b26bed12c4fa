"""A new cell: minGRU (Feng et al. 2024) against the LSTM, over three seeds.

    eventjax sweep --config examples/min_gru.py --grid cell=lstm,examples.min_gru:MinGRU \
        --seeds 0 1 2
"""

import jax

from eventjax.config import defaults
from eventjax.layers.cells import Cell


class MinGRU(Cell):
    """z = sigmoid(W_z x + b_z);  h' = (1 - z) * h + z * (W_h x + b_h)"""

    projections = 2  # both are of x alone: no gate reads the state

    def step(self, gates, carry, extras):
        (h,), (z, candidate) = carry, extras
        return (h + jax.nn.sigmoid(z) * (candidate - h),)


def get_config():
    return defaults(
        task="triggers",
        cell="examples.min_gru:MinGRU",
        layers=1,
        hidden=64,
        direction="both",
        word_dropout=0.05,
        batch_tokens=400,
        learning_rate=0.01,
        epochs=8,
    )
