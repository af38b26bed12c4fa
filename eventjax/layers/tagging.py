"""The head of a tagger: from hidden states to a loss, or to BIO tags and their probabilities."""

import flax.linen as nn
import jax
import jax.numpy as jnp
from jax import Array

from eventjax.layers import crf
from eventjax.layers import segments as packed
from eventjax.layers.compute import Compute


class TagHead(nn.Module):
    """A CRF or a softmax for each token. Both decode by Viterbi under the BIO constraints."""

    labels: int  # O included
    use_crf: bool = True
    compute: Compute = Compute()
    prior: tuple[float, ...] | None = None  # each label's initial bias

    @nn.compact
    def __call__(self, h: Array, segments: Array) -> crf.Potentials:
        """The log-potentials for states h, [time, rows, size]: emissions = h W + b."""
        tags, zeros = (2, self.labels), nn.initializers.zeros
        kernel = self.param("kernel", nn.initializers.normal(0.02), (h.shape[-1], *tags))
        scores = self.compute.matmul(h, kernel.reshape(h.shape[-1], -1))
        bias = self.param("bias", nn.initializers.constant(jnp.array(self.prior or 0.0)), tags)
        emissions = scores.reshape(*segments.shape, *tags) + bias
        if not self.use_crf:
            free = crf.Transitions(jnp.zeros((*tags, self.labels)), jnp.zeros(tags))
            return crf.constrain(emissions, free, segments)
        for name, at_edge in ("start", packed.starts(segments)), ("end", packed.ends(segments)):
            emissions += at_edge[..., None, None] * self.param(name, zeros, tags)
        transitions = crf.Transitions(
            self.param("to_begin", zeros, (*tags, self.labels)),
            self.param("to_inside", zeros, tags),
        )
        return crf.constrain(emissions, transitions, segments)

    def loss(self, potentials: crf.Potentials, tags: Array, log_z: Array | None = None) -> Array:
        """The negative log likelihood of the tags, [time, rows], summed over all rows.

        For the CRF that is log Z - score(tags), and otherwise each token's cross-entropy.
        """
        if not self.use_crf:
            scores = jax.nn.log_softmax(potentials.emissions.reshape(*tags.shape, -1))
            return -jnp.take_along_axis(scores, tags[..., None], axis=-1).sum()
        if log_z is None:
            log_z = crf.log_partition(potentials, self.compute.unroll)
        return log_z.sum() - crf.path_score(potentials, tags).sum()

    def decode(
        self, potentials: crf.Potentials, temperature: Array, gold: Array
    ) -> tuple[Array, ...]:
        """The best tags and, at that temperature, their `crf.span_factors` and the gold's loss."""
        tags = crf.viterbi(potentials, self.compute.unroll)
        tempered = crf.tempered(potentials, temperature)
        posterior = crf.posterior(tempered, self.compute.unroll)
        return tags, crf.span_factors(posterior, tags), self.loss(tempered, gold, posterior.log_z)
