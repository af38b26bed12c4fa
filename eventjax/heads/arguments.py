"""Spans given an anchor: a predicate's roles, an event's arguments, an effect's causes."""

from typing import Annotated

import flax.linen as nn
import jax
import jax.numpy as jnp
from jax import Array

from eventjax.components import OptionalSize, Range
from eventjax.errors import UserError
from eventjax.heads.head import Inputs
from eventjax.heads.tags import Tags
from eventjax.layers import segments as packed
from eventjax.layers.compute import Features, extend
from eventjax.layers.crf import Potentials
from eventjax.layers.positions import RANDOM, Distance
from eventjax.layers.recurrence import Shared
from eventjax.layers.stacks import Stack
from eventjax.layers.word_path import WordPath

MARK_SIZE, TYPE_SIZE = 5, 32


class Arguments(Tags, kw_only=True):
    """Reads the sentence once for each anchor, which it marks (Zhou & Xu 2015)."""

    stack: Stack
    word_path: WordPath
    anchor_types: tuple[int, ...] = ()  # how many values each of an anchor's features has
    context: Annotated[int, Range(0, 32, odd=True)] = 5
    region_mark: bool = True
    distance: OptionalSize = 0

    is_deep = True

    def __post_init__(self) -> None:
        if not (self.context or self.region_mark or self.distance):
            raise UserError("Nothing shows the predicate. Set context, region_mark or distance.")
        super().__post_init__()

    @nn.compact
    def __call__(self, states: Features, inputs: Inputs) -> Potentials:
        segments, parts, marks = inputs["segments"], jax.tree.leaves(states), []
        offsets = inputs["offsets"]
        for number, values in enumerate(self.anchor_types):
            table = self.param(f"type_{number}", RANDOM, (values, TYPE_SIZE))
            marks.append(packed.per_token(table[inputs["types"][..., number]], segments))
        if self.region_mark:
            inside, outside = self.param("mark", RANDOM, (2, MARK_SIZE))
            marks.append(jnp.where(abs(offsets)[..., None] <= self.context // 2, inside, outside))
        if self.distance:
            marks.append(Distance(self.distance, name="distance")(offsets))
        x = extend(parts, *marks)
        h = self.stack(x, segments, self._context(parts[0], inputs) if self.context else None)
        return super().__call__(self.word_path(x, h), inputs)

    def _context(self, words: Array, inputs: Inputs) -> Shared:
        """The predicate's vector and those around it, once for each sequence."""
        segments, predicates = inputs["segments"], inputs["starts"] + inputs["predicates"]
        (time, rows), reach = segments.shape, self.context // 2
        times = predicates[..., None] + jnp.array([0, *range(-reach, reach + 1)])
        cells = (times.clip(0, time - 1), jnp.arange(rows)[:, None])  # [slots, rows, words]
        own = (times == cells[0]) & (segments[cells] == jnp.arange(len(times))[:, None, None])
        context = jnp.where(own[..., None], words[cells], 0)
        return Shared(context.reshape(predicates.size, -1), packed.slot_index(segments))
