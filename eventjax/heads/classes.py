"""Classes of a token, or of a whole sequence, from the encoder's states."""

from collections.abc import Iterator
from typing import Any, ClassVar

import flax.linen as nn
import jax.numpy as jnp
import numpy as np
from jax import Array

from eventjax.components import Rate
from eventjax.heads.head import RECALL_BIASES, Head, Inputs, Losses, cross_entropy
from eventjax.layers import segments as packed
from eventjax.layers.attention import Attention, group_max, group_sum
from eventjax.layers.dropout import Dropout


class Flags(Head, kw_only=True):
    """Yes or no for each label at each token: a sigmoid, under binary cross-entropy."""

    exclusive: bool | None = None  # whether exactly one label holds: a softmax
    sought: tuple[bool, ...] = (True,)  # the labels whose recall is tuned
    tune_recall: bool = False

    label_axes: ClassVar = {"classes/kernel": (-1,), "classes/bias": (-1,)}

    @nn.compact
    def __call__(self, states: Any, inputs: Inputs) -> Array:
        """Logits, [..., labels]."""
        return nn.Dense(len(self.label_counts), precision="highest", name="classes")(states)

    def loss(self, scores: Array, targets: Inputs) -> Losses:
        import optax  # slow to import, and prediction needs none of it

        flags, weights, logits = (
            targets["flags"],
            targets["weights"],
            scores - self.logit_adjustment(),
        )
        if self.exclusive:
            losses = cross_entropy(logits, flags.argmax(-1)) * flags.max(-1)  # 0 if unknown
        else:
            losses = optax.sigmoid_binary_cross_entropy(logits, flags).sum(-1)
        return Losses({"flags": (losses * weights).sum()}, weights.sum())

    def predict(self, scores: Array, temperature: Array) -> dict[str, Array]:
        return {"flags": (nn.softmax if self.exclusive else nn.sigmoid)(scores / temperature)}

    @nn.nowrap
    def variants(self, weights: dict[str, Any]) -> Iterator[dict[str, Any]]:
        """Classifiers that are more and more ready to say yes."""
        for amount in RECALL_BIASES if self.tune_recall and any(self.sought) else ():
            bias = weights["classes"]["bias"] + np.float32(amount) * np.array(self.sought)
            yield weights | {"classes": weights["classes"] | {"bias": bias}}


class Classes(Flags, kw_only=True):
    """The same for a whole sequence, from [sum_t attention[t] h[t]; max_t h[t]]."""

    dropout: Rate = 0.0

    @nn.compact
    def __call__(self, states: Any, inputs: Inputs) -> Array:
        """Logits, [slots, rows, labels]."""
        slots, sequence = inputs["starts"], packed.slot_index(inputs["segments"])
        weights = Attention(self.compute, name="attention")(states, sequence, slots.size)
        attended = group_sum(weights[..., None] * states, sequence, slots.size)
        pooled = jnp.concatenate([attended, group_max(states, sequence, slots.size)], axis=-1)
        return super().__call__(Dropout(self.dropout)(pooled).reshape(*slots.shape, -1), inputs)
