"""What a network asks of a head."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, NamedTuple

import flax.linen as nn
import numpy as np
from jax import Array

from eventjax.components import Amount
from eventjax.layers.compute import Compute, Features

# A task's arrays, per token as [time, rows] and per example as [slots, rows], with `segments`.
Inputs = Mapping[str, Array]


RECALL_BIASES = (0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0)  # that `tune_recall` tries


class Losses(NamedTuple):
    """Training minimises the terms' total over `size`."""

    sums: dict[str, Array]
    size: Array  # how many things they are summed over


class Head(nn.Module, kw_only=True):
    label_counts: tuple[int, ...]  # in training, by id
    compute: Compute
    class_weights: Amount = 0.0

    is_deep: ClassVar[bool] = False  # whether it has recurrent layers of its own
    label_axes: ClassVar[dict[str, tuple[int, ...]]] = {}  # by weight, for `init_from` to match

    def __call__(self, states: Features, inputs: Inputs) -> Any:
        """The scores that `loss` and `predict` are given."""
        raise NotImplementedError

    def loss(self, scores: Any, targets: Inputs) -> Losses:
        """`targets` has the inputs too."""
        raise NotImplementedError

    def predict(self, scores: Any, temperature: Array) -> dict[str, Array]:
        """Arrays for the task. Scores are divided by `temperature` to become probabilities."""
        raise NotImplementedError

    @nn.nowrap
    def variants(self, weights: dict[str, Any]) -> Iterator[dict[str, Any]]:
        """Changed copies of its trained weights, of which the best on dev replaces them."""
        yield from ()

    @nn.nowrap
    def logit_adjustment(self) -> np.ndarray:
        """What to subtract from each label's score in the loss, [labels] (Menon et al. 2021).

        A CRF has no loss for one token to weight. Subtracting log(weight) has the same optimum as
        weighting: each label's odds multiplied by its weight.
        """
        counts = np.maximum(self.label_counts, 1)
        return self.class_weights * np.log(counts.max() / counts, dtype=np.float32)


def cross_entropy(logits: Array, labels: Array) -> Array:
    """-log softmax(logits)[label]: [..., classes] and [...] to [...]."""
    import optax  # slow to import, and prediction needs none of it

    return optax.softmax_cross_entropy_with_integer_labels(logits, labels)
