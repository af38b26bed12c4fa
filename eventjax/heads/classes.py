"""Classes of a token, or of a whole sequence."""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from eventjax.components import Range
from eventjax.heads.head import RECALL_BIASES, Head, Inputs, Losses, cross_entropy
from eventjax.layers import segments as packed
from eventjax.layers.attention import Attention, group_max, group_sum
from eventjax.layers.dropout import Dropout
from eventjax.layers.stacks import Stack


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
    """The same for a whole sequence, from [sum_t attention[t] h[t]; max_t h[t]].

    A label is a weak signal, from which networks learn different things by chance. So several
    `members` each read the sequence and have a loss of their own, and their logits are averaged.
    """

    stack: Stack
    members: Annotated[int, Range(1, 17)] = 1

    is_deep = True

    @nn.compact
    def __call__(self, states: Any, inputs: Inputs) -> Array:
        """Logits, [members, slots, rows, labels]."""
        slots, sequence, pooled = inputs["starts"], packed.slot_index(inputs["segments"]), []
        for member in range(self.members):
            h = self.stack.copy(name=f"stack_{member}")(states, inputs["segments"])
            weights = Attention(self.compute, name=f"attention_{member}")(h, sequence, slots.size)
            attended = group_sum(weights[..., None] * h, sequence, slots.size)
            pooled.append(jnp.concatenate([attended, group_max(h, sequence, slots.size)], axis=-1))
        x = Dropout(self.stack.dropout)(jnp.stack(pooled)).reshape(self.members, *slots.shape, -1)
        labels = len(self.label_counts)
        return nn.DenseGeneral(labels, batch_dims=(0,), precision="highest", name="classes")(x)

    def loss(self, scores: Array, targets: Inputs) -> Losses:
        sums, sizes = jax.vmap(super().loss, (0, None))(scores, targets)
        return Losses({"flags": sums["flags"].mean()}, sizes[0])

    def predict(self, scores: Array, temperature: Array) -> dict[str, Array]:
        return super().predict(scores.mean(axis=0), temperature)
