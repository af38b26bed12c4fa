"""What a network asks of an encoder, and the plainest one."""

from typing import ClassVar

import flax.linen as nn
import numpy as np
from jax import Array

from eventjax.document import Sentence
from eventjax.layers.stacks import Stack
from eventjax.packing.rows import Batch


class Encoder(nn.Module, kw_only=True):
    """Reads the tokens' embeddings in context. No state may depend on another sequence.

    It may add a term to the loss with `self.sow("losses", name, sum)`, and give the task an array
    with `self.sow("outputs", name, array)`.
    """

    reads_documents: ClassVar[bool] = False  # whether a document's sentences must share a device

    def __call__(self, x: list[Array], batch: Batch) -> Array:
        """The embeddings' parts, each [time, rows, size], to states, [time, rows, size]."""
        raise NotImplementedError

    @nn.nowrap
    def featurise(self, sentence: Sentence) -> dict[str, np.ndarray]:
        """Features of its own, [tokens, ...], made on the host. `batch.tokens` has them packed."""
        return {}


class RecurrentEncoder(Encoder, kw_only=True):
    stack: Stack

    def __call__(self, x: list[Array], batch: Batch) -> Array:
        return self.stack(x, batch.segments)
