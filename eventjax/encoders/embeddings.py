"""From a batch's token features to vectors, each token alone."""

from collections.abc import Mapping

import flax.linen as nn
import jax
import jax.numpy as jnp
from jax import Array

from eventjax.components import Rate
from eventjax.features.featuriser import UNKNOWN, VECTOR_SCALE, FeatureSettings
from eventjax.layers.characters import CharacterConvolution
from eventjax.layers.compute import Compute, extend
from eventjax.layers.dropout import Dropout
from eventjax.layers.positions import RANDOM

ENTITY_SIZE = 50


class Embeddings(nn.Module, kw_only=True):
    features: FeatureSettings
    sizes: Mapping[str, int]  # of each vocabulary
    compute: Compute
    input_dropout: Rate = 0.0
    word_dropout: Rate = 0.0

    @nn.compact
    def __call__(self, tokens: Mapping[str, Array]) -> list[Array]:
        """The word vectors, and then any other features, each [time, rows, size]."""
        dropout, others = Dropout(self.input_dropout), []
        if self.features.doc2vec:
            return [dropout(tokens["phrases"])]
        if filters := self.features.characters:
            spell = CharacterConvolution(
                self.sizes["characters"], filters, compute=self.compute, name="characters"
            )
            others.append(spell(tokens["characters"]))
        if self.features.entities:
            table = self.param("entities", RANDOM, (self.sizes["entities"], ENTITY_SIZE))
            others.append(table[tokens["entities"]])
        return extend([dropout(self._words(tokens))], *map(dropout, others))

    def _words(self, tokens: Mapping[str, Array]) -> Array:
        # A dropped word reads as an unknown one, which teaches the model what to do with those.
        shape = next(iter(tokens.values())).shape[:2]
        known = Dropout(self.word_dropout)(jnp.ones(shape)) > 0
        parts = []
        if "vectors" in tokens:
            parts.append(self._pretrained(tokens, known))
        elif "words" in tokens:
            table = self.param("words", RANDOM, (self.sizes["words"], self.features.word_size))
            parts.append(table[jnp.where(known, tokens["words"], UNKNOWN)])
        if "encoded" in tokens:
            encoded = VECTOR_SCALE * tokens["encoded"].astype(jnp.float32)
            parts.append(jnp.where(known[..., None], encoded, 0))
        return jnp.concatenate(parts, axis=-1)

    def _pretrained(self, tokens: Mapping[str, Array], known: Array) -> Array:
        size = tokens["vectors"].shape[-1]
        unknown = jax.lax.stop_gradient(self.param("unknown", RANDOM, (size,)))
        words = jnp.where((known & tokens["has_vector"])[..., None], tokens["vectors"], unknown)
        if "words" in tokens:  # tuning learns changes, so the large table stays out of checkpoints
            changes = self.param("words", nn.initializers.zeros, (self.sizes["words"], size))
            tuned = (known & (tokens["words"] != UNKNOWN))[..., None]
            words += jnp.where(tuned, changes[tokens["words"]], 0)
        return words
