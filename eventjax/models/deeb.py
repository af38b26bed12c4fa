"""DEEB-RNN: a trigger tagger that reads a vector of its whole document (Zhao et al. 2018)."""

from collections.abc import Mapping

import flax.linen as nn
import jax.numpy as jnp
from jax import Array

from eventjax.features.document_packing import most_documents
from eventjax.layers import segments as packed
from eventjax.layers.attention import Attention, group_normalise, group_sum
from eventjax.layers.recurrence import Shared
from eventjax.models.inputs import beside
from eventjax.models.tagger import Encoding, Tagger


class Deeb(Tagger):
    """All of a document's sentences are on one device, in any of its rows."""

    @nn.nowrap
    def encode(self, batch: Mapping[str, Array]) -> Encoding:
        settings, segments, slots = self.settings, batch["segments"], batch["documents"].shape
        x = beside(*self.token_inputs()(batch))

        # Line up the sentences as one packed row of documents, with the empty slots first.
        order = jnp.argsort(batch["sentences"].ravel())
        place = jnp.argsort(order)
        sentence = jnp.where(segments < 0, -1, place[packed.slot_index(segments)])  # of a token
        ids = batch["documents"].reshape(-1, 1)[order]
        document = jnp.where(ids < 0, -1, (packed.starts(ids) & (ids >= 0)).cumsum(0) - 1)
        sentences, documents = len(order), most_documents(segments.shape[1])

        h = self.stack("word_encoder")(x, segments)
        alpha = Attention(self.compute, name="word_attention")(h, sentence, sentences)
        s = group_sum(alpha[..., None] * h, sentence, sentences)[:, None]
        q = self.stack("sentence_encoder", hidden=settings.sentence_hidden)(s, document)
        beta = Attention(self.compute, name="sentence_attention")(q, document, documents)
        d = group_sum(beta[..., None] * s, document, documents)
        states = self.stack("detector")(x, segments, Shared(d, document[sentence, 0]))

        triggers = (batch["tags"] > 0).astype(jnp.float32)
        eventful = group_sum(triggers, sentence, sentences)[:, None].clip(max=1)
        losses = {
            "word_attention": settings.word_supervision
            * _error(alpha, triggers, sentence, sentences),
            "sentence_attention": settings.sentence_supervision
            * _error(beta, eventful, document, documents),
        }
        outputs = {"word_attention": alpha, "sentence_attention": beta[place].reshape(slots)}
        return Encoding(x, states, losses, outputs)


def _error(attention: Array, marked: Array, groups: Array, count: int) -> Array:
    """The squared distance from equal attention on what is marked, in groups that have a mark."""
    counted = (groups >= 0) & (group_sum(marked, groups, count)[groups] > 0)
    return jnp.where(counted, (group_normalise(marked, groups, count) - attention) ** 2, 0).sum()
