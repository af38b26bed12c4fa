"""The class of a pair of marked spans."""

from typing import ClassVar

import flax.linen as nn
import jax
import jax.numpy as jnp
from jax import Array

from eventjax.components import OptionalSize
from eventjax.heads.head import Head, Inputs, Losses, cross_entropy
from eventjax.layers import segments as packed
from eventjax.layers.attention import Attention, group_max, group_sum
from eventjax.layers.compute import Features, extend
from eventjax.layers.dropout import Dropout
from eventjax.layers.positions import Distance
from eventjax.layers.stacks import Stack


class MarkedPair(Head, kw_only=True):
    """Reads the whole sentence; joins attention over it with the states of the two spans."""

    stack: Stack
    distance: OptionalSize = 0

    is_deep = True
    label_axes: ClassVar = {"classes/kernel": (-1,), "classes/bias": (-1,)}

    @nn.compact
    def __call__(self, states: Features, inputs: Inputs) -> Array:
        """Logits, [slots, rows, classes]."""
        slots = inputs["starts"]
        pair = packed.slot_index(inputs["segments"])
        pooled = self.pool(jax.tree.leaves(states), inputs, pair, slots.size)
        classes = nn.Dense(len(self.label_counts), precision="highest", name="classes")
        return classes(Dropout(self.stack.dropout)(pooled)).reshape(*slots.shape, -1)

    def pool(self, x: list[Array], inputs: Inputs, pair: Array, pairs: int) -> Array:
        """A vector for each of `pairs` slots, given each token's slot."""
        h = self.stack(self.marked(x, inputs), inputs["segments"])
        weights = Attention(self.compute, name="attention")(h, pair, pairs)
        first, second = inputs["from_first"], inputs["from_second"]
        regions = first == 0, second == 0, (first >= 0) & (second <= 0)
        maxima = [group_max(h, jnp.where(region, pair, -1), pairs) for region in regions]
        return jnp.concatenate([group_sum(weights[..., None] * h, pair, pairs), *maxima], axis=-1)

    def marked(self, x: list[Array], inputs: Inputs) -> list[Array]:
        """With how far each token is from either span."""
        far, names = max(1, self.distance), ("from_first", "from_second")
        return extend(x, *(Distance(far, name=name)(inputs[name]) for name in names))

    def loss(self, scores: Array, targets: Inputs) -> Losses:
        losses = cross_entropy(scores - self.logit_adjustment(), targets["classes"])
        return Losses({"classes": (losses * targets["weights"]).sum()}, targets["weights"].sum())

    def predict(self, scores: Array, temperature: Array) -> dict[str, Array]:
        return {"classes": scores.argmax(-1), "scores": nn.softmax(scores / temperature).max(-1)}


class ThreePart(MarkedPair):
    """Reads left, between and right apart; or, given their Doc2Vec vectors, reads those three."""

    def pool(self, x: list[Array], inputs: Inputs, pair: Array, pairs: int) -> Array:
        segments, parts = inputs["segments"], inputs["parts"]
        if "from_first" in inputs:
            x = extend(self.marked(x, inputs), nn.one_hot(parts, 3))
            segments = jnp.where(segments < 0, -1, 3 * segments + parts)
        return group_max(self.stack(x, segments), 3 * pair + parts, 3 * pairs).reshape(pairs, -1)
