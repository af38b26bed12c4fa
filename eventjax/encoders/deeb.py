"""DEEB-RNN: each word in the context of its whole document (Zhao et al. 2018)."""

import flax.linen as nn
import jax.numpy as jnp
from jax import Array

from eventjax.components import Amount, Size
from eventjax.encoders.encoder import Encoder
from eventjax.layers import segments as packed
from eventjax.layers.attention import Attention, group_normalise, group_sum
from eventjax.layers.recurrence import Shared
from eventjax.layers.stacks import Stack
from eventjax.packing.documents import most_documents
from eventjax.packing.rows import Batch


class Deeb(Encoder, kw_only=True):
    """For sentence i and token t, with attentions alpha over words and beta over sentences:

    h = RNN(x);  s[i] = sum_t alpha[i, t] h[i, t]
    q = RNN(s);  d = sum_i beta[i] s[i]
    states = RNN([d; x])
    """

    stack: Stack
    sentence_hidden: Size = 200
    word_supervision: Amount = 1.0
    sentence_supervision: Amount = 1.0

    reads_documents = True

    @nn.compact
    def __call__(self, x: list[Array], batch: Batch) -> Array:
        stack, segments, given = self.stack, batch.segments, batch.heads["triggers"]

        # Line up the sentences as one packed row of documents, with the empty slots first.
        order = jnp.argsort(given["numbers"].ravel())
        place = jnp.argsort(order)
        sentence = jnp.where(segments < 0, -1, place[packed.slot_index(segments)])  # of a token
        ids = given["documents"].reshape(-1, 1)[order] - 1
        document = jnp.where(ids < 0, -1, (packed.starts(ids) & (ids >= 0)).cumsum(0) - 1)
        sentences, documents = len(order), most_documents(segments.shape[1])

        h = stack.copy(name="word_encoder")(x, segments)
        alpha = Attention(stack.compute, name="word_attention")(h, sentence, sentences)
        s = group_sum(alpha[..., None] * h, sentence, sentences)[:, None]
        q = stack.copy(name="sentence_encoder", hidden=self.sentence_hidden)(s, document)
        beta = Attention(stack.compute, name="sentence_attention")(q, document, documents)
        d = group_sum(beta[..., None] * s, document, documents)

        self.sow("outputs", "alpha", alpha)
        self.sow("outputs", "beta", beta[place].reshape(given["numbers"].shape))
        if "tags" in given:
            triggers = (given["tags"].reshape(*segments.shape, -1) > 0).any(-1).astype(jnp.float32)
            eventful = group_sum(triggers, sentence, sentences)[:, None].clip(max=1)
            on_words = _error(alpha, triggers, sentence, sentences)
            on_sentences = _error(beta, eventful, document, documents)
            self.sow("losses", "word_supervision", self.word_supervision * on_words)
            self.sow("losses", "sentence_supervision", self.sentence_supervision * on_sentences)
        return stack.copy(name="detector")(x, segments, Shared(d, document[sentence, 0]))


def _error(attention: Array, marked: Array, groups: Array, count: int) -> Array:
    """The squared distance from equal attention on what is marked, in groups that have a mark."""
    counted = (groups >= 0) & (group_sum(marked, groups, count)[groups] > 0)
    return jnp.where(counted, (group_normalise(marked, groups, count) - attention) ** 2, 0).sum()
