"""Spans in a sentence, as BIO tags."""

from collections.abc import Iterator
from typing import Any, ClassVar

import flax.linen as nn
import jax.numpy as jnp
import numpy as np
from jax import Array

from eventjax.heads.head import RECALL_BIASES, Head, Inputs, Losses, cross_entropy
from eventjax.layers import crf
from eventjax.layers import segments as packed
from eventjax.layers.attention import group_max, group_sum
from eventjax.layers.crf import Potentials

INSISTENCE = 1e3  # a score that outweighs any path's


class Tags(Head, kw_only=True):
    """A CRF, or a softmax for each token. Both decode by Viterbi under the BIO constraints.

    Overlapping spans have several `levels` of tags. Each is a chain of its own, in a row of its
    own, and they share their transitions.
    """

    levels: int | None = None
    insist_above: float | None = None  # a sequence that expects more spans gets at least one
    crf: bool = True
    prior_bias: bool = False
    tune_recall: bool = False

    label_axes: ClassVar = {
        **dict.fromkeys(["kernel", "bias", "start", "end", "to_inside"], (-1,)),
        "to_begin": (-2, -1),
    }

    @nn.compact
    def __call__(self, states: Any, inputs: Inputs) -> Potentials:
        """Emissions = states W + b, [time, rows * levels, 2, labels], and the transitions."""
        levels, labels, zeros = self.levels or 1, len(self.label_counts), nn.initializers.zeros
        tags, counts = (2, labels), np.maximum(self.label_counts, 1)
        segments, outputs = inputs["segments"].repeat(levels, axis=1), (2 * levels, labels)
        # From zero biases, a network first saturates its states to say O, and is slow to recover.
        prior = np.log(counts / counts.max()) if self.prior_bias else 0.0
        kernel = self.param("kernel", nn.initializers.normal(0.02), (states.shape[-1], *outputs))
        bias = self.param("bias", nn.initializers.constant(jnp.array(prior)), outputs)
        scores = self.compute.matmul(states, kernel.reshape(len(kernel), -1)) + bias.ravel()
        emissions = scores.reshape(len(states), -1, *tags)
        if not self.crf:
            free = crf.Transitions(jnp.zeros((*tags, labels)), jnp.zeros(tags))
            return crf.constrain(emissions, free, segments)
        for name, at_edge in ("start", packed.starts(segments)), ("end", packed.ends(segments)):
            emissions += at_edge[..., None, None] * self.param(name, zeros, tags)
        transitions = crf.Transitions(
            self.param("to_begin", zeros, (*tags, labels)), self.param("to_inside", zeros, tags)
        )
        return crf.constrain(emissions, transitions, segments)

    def loss(self, scores: Potentials, targets: Inputs) -> Losses:
        """The tags' negative log likelihood: log Z - score(tags), or each one's cross-entropy."""
        tags = targets["tags"].reshape(scores.starts.shape)
        if self.class_weights:
            scores = scores._replace(emissions=scores.emissions - self.logit_adjustment())
        if self.crf:
            log_z = crf.log_partition(scores, self.compute.unroll)
            loss = log_z - crf.path_score(scores, tags).sum()
        else:
            loss = cross_entropy(scores.emissions.reshape(*tags.shape, -1), tags).sum()
        return Losses({"tags": loss}, (targets["segments"] >= 0).sum())

    def predict(self, scores: Potentials, temperature: Array) -> dict[str, Array]:
        """The best tags, [time, rows, levels], and factors, [time, rows, levels, levels].

        Over a span of level k's tags, the product of factors[k, n] is the probability that the
        level n after k has that span.
        """
        unroll, shape = self.compute.unroll, (len(scores.starts), -1, self.levels or 1)
        tags = crf.viterbi(self._insisting(scores), unroll).reshape(shape)
        posterior = crf.posterior(crf.tempered(scores, temperature), unroll)

        def factors(n: int) -> Array:
            moved = jnp.roll(tags, n, axis=-1).reshape(scores.starts.shape)
            return jnp.roll(crf.span_factors(posterior, moved).reshape(shape), -n, axis=-1)

        return {"tags": tags, "factors": jnp.stack([*map(factors, range(shape[2]))], axis=-1)}

    def _insisting(self, scores: Potentials) -> Potentials:
        """Makes a span begin at the likeliest place, in each sequence that expects enough."""
        if self.insist_above is None:
            return scores
        (time, chains), labels = scores.starts.shape, len(self.label_counts)
        rows = jnp.arange(chains) // (self.levels or 1)
        groups, count = (scores.starts.cumsum(0) - 1) * chains + rows, time * chains
        marginals = crf.posterior(scores, self.compute.unroll).marginals
        begins = jnp.where(jnp.arange(labels) > 0, marginals[:, :, 0], 0)
        expected = group_sum(begins.sum(-1), groups, count)[groups]
        top = group_max(begins.max(-1), groups, count)[groups]
        chosen = (begins == top[..., None]) & (expected > self.insist_above)[..., None]
        return scores._replace(emissions=scores.emissions.at[:, :, 0].add(INSISTENCE * chosen))

    @nn.nowrap
    def variants(self, weights: dict[str, Any]) -> Iterator[dict[str, Any]]:
        """Taggers that are less and less ready to say O."""
        for amount in RECALL_BIASES if self.tune_recall else ():
            bias = np.array(weights["bias"])
            bias[::2, 0] -= amount
            yield weights | {"bias": bias}
