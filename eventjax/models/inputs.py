"""From a batch's ids to the vectors that a network reads."""

from collections.abc import Mapping

import flax.linen as nn
import jax
import jax.numpy as jnp
from jax import Array

from eventjax.config import Settings
from eventjax.features.lexicon import UNKNOWN, VECTOR_SCALE
from eventjax.layers import segments as packed
from eventjax.layers.characters import CharacterConvolution
from eventjax.layers.compute import Compute
from eventjax.layers.dropout import Dropout
from eventjax.layers.recurrence import Shared

MARK_SIZE = 5
DISTANCE_SIZE = 16
ENTITY_SIZE = 50
_RANDOM = nn.initializers.normal(VECTOR_SCALE)


class TokenInputs(nn.Module):
    """Each token's word vector, and a list of its other features."""

    settings: Settings
    sizes: Mapping[str, int]
    compute: Compute

    @nn.compact
    def __call__(self, batch: Mapping[str, Array]) -> tuple[Array, list[Array]]:
        settings, others = self.settings, []
        if "characters" in batch:
            spell = CharacterConvolution(
                self.sizes["characters"],
                settings.characters,
                compute=self.compute,
                name="characters",
            )
            others.append(spell(batch["characters"]))
        if "entities" in batch:
            table = self.param("entities", _RANDOM, (self.sizes["entities"], ENTITY_SIZE))
            others.append(table[batch["entities"]])
        dropout = Dropout(settings.input_dropout)
        return dropout(self._words(batch)), [dropout(feature) for feature in others]

    def _words(self, batch: Mapping[str, Array]) -> Array:
        # A dropped word reads as an unknown one, which teaches the model what to do with those.
        known = Dropout(self.settings.word_dropout)(jnp.ones(batch["segments"].shape)) > 0
        parts = []
        if "vectors" in batch:
            parts.append(self._pretrained(batch, known))
        elif "words" in batch:
            table = self.param("words", _RANDOM, (self.sizes["words"], self.settings.word_size))
            parts.append(table[jnp.where(known, batch["words"], UNKNOWN)])
        if "encoded" in batch:
            encoded = VECTOR_SCALE * batch["encoded"].astype(jnp.float32)
            parts.append(jnp.where(known[..., None], encoded, 0))
        return jnp.concatenate(parts, axis=-1)

    def _pretrained(self, batch: Mapping[str, Array], known: Array) -> Array:
        size = batch["vectors"].shape[-1]
        unknown = jax.lax.stop_gradient(self.param("unknown", _RANDOM, (size,)))
        has_vector = (known & batch["has_vector"])[..., None]
        words = jnp.where(has_vector, batch["vectors"], unknown)
        if "words" in batch:  # tuning learns changes, so the large table stays out of checkpoints
            changes = self.param("words", nn.initializers.zeros, (self.sizes["words"], size))
            tuned = (known & (batch["words"] != UNKNOWN))[..., None]
            words += jnp.where(tuned, changes[batch["words"]], 0)
        return words


class Distance(nn.Module):
    """A learned vector for each signed distance up to `far`."""

    far: int

    @nn.compact
    def __call__(self, offsets: Array) -> Array:
        table = self.param("embedding", _RANDOM, (2 * self.far + 1, DISTANCE_SIZE))
        return table[offsets.clip(-self.far, self.far) + self.far]


class PredicateInputs(nn.Module):
    """Where each token stands from its predicate; and, once a sequence, the words around that."""

    settings: Settings

    @nn.compact
    def __call__(
        self, words: Array, predicates: Array, segments: Array
    ) -> tuple[list[Array], Shared | None]:
        settings, reach = self.settings, self.settings.context // 2
        time, rows = segments.shape
        offsets = jnp.arange(time)[:, None] - packed.per_token(predicates, segments)
        features = []
        if settings.region_mark:
            inside, outside = self.param("mark", _RANDOM, (2, MARK_SIZE))
            features.append(jnp.where(abs(offsets)[..., None] <= reach, inside, outside))
        if settings.distance:
            features.append(Distance(settings.distance, name="distance")(offsets))
        if not settings.context:
            return features, None

        times = predicates[..., None] + jnp.array([0, *range(-reach, reach + 1)])
        cells = (times.clip(0, time - 1), jnp.arange(rows)[:, None])  # [sequences, rows, words]
        own = (times == cells[0]) & (segments[cells] == jnp.arange(len(times))[:, None, None])
        context = jnp.where(own[..., None], words[cells], 0)
        return features, Shared(context.reshape(predicates.size, -1), packed.slot_index(segments))


def beside(words: Array, others: list[Array]) -> list[Array]:
    """A layer's input, with the word vectors apart because they may be frozen."""
    return [words, jnp.concatenate(others, axis=-1)] if others else [words]
