"""Spans in a sentence, as BIO tags."""

from collections.abc import Iterator
from typing import Any, ClassVar

import flax.linen as nn
import jax.numpy as jnp
import numpy as np
from jax import Array

from eventjax.heads.head import Head, Inputs, Losses, cross_entropy
from eventjax.layers import crf
from eventjax.layers import segments as packed
from eventjax.layers.crf import Potentials

RECALL_BIASES = (0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0)


class Tags(Head, kw_only=True):
    """A CRF, or a softmax for each token. Both decode by Viterbi under the BIO constraints."""

    crf: bool = True
    prior_bias: bool = False
    tune_recall: bool = False

    label_axes: ClassVar = {
        **dict.fromkeys(["kernel", "bias", "start", "end", "to_inside"], (-1,)),
        "to_begin": (-2, -1),
    }

    @nn.compact
    def __call__(self, states: Any, inputs: Inputs) -> Potentials:
        """Emissions = states W + b, [time, rows, 2, labels], and the transitions."""
        segments, labels, zeros = inputs["segments"], len(self.label_counts), nn.initializers.zeros
        tags, counts = (2, labels), np.maximum(self.label_counts, 1)
        # From zero biases, a network first saturates its states to say O, and is slow to recover.
        prior = np.log(counts / counts.max()) if self.prior_bias else 0.0
        kernel = self.param("kernel", nn.initializers.normal(0.02), (states.shape[-1], *tags))
        scores = self.compute.matmul(states, kernel.reshape(len(kernel), -1))
        bias = self.param("bias", nn.initializers.constant(jnp.array(prior)), tags)
        emissions = scores.reshape(*states.shape[:-1], *tags) + bias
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
        tags = targets["tags"]
        if self.class_weights:
            scores = scores._replace(emissions=scores.emissions - self.logit_adjustment())
        if self.crf:
            loss = (
                crf.log_partition(scores, self.compute.unroll) - crf.path_score(scores, tags).sum()
            )
        else:
            loss = cross_entropy(scores.emissions.reshape(*tags.shape, -1), tags).sum()
        return Losses({"tags": loss}, (targets["segments"] >= 0).sum())

    def predict(self, scores: Potentials, temperature: Array) -> dict[str, Array]:
        """The best tags, and factors whose product over a span is its probability."""
        tags = crf.viterbi(scores, self.compute.unroll)
        posterior = crf.posterior(crf.tempered(scores, temperature), self.compute.unroll)
        return {"tags": tags, "factors": crf.span_factors(posterior, tags)}

    @nn.nowrap
    def variants(self, weights: dict[str, Any]) -> Iterator[dict[str, Any]]:
        """Taggers that are less and less ready to say O."""
        for amount in RECALL_BIASES if self.tune_recall else ():
            bias = np.array(weights["bias"])
            bias[0, 0] -= amount
            yield weights | {"bias": bias}
