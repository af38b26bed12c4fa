"""The examples of every task as shuffled, packed epochs."""

from collections.abc import Iterator

import numpy as np

from eventjax.devices import Devices
from eventjax.model.examples import Examples
from eventjax.packing.rows import Batch, Layout, Packing, Shapes


class DataLoader:
    """Every host packs the same batches, and builds its own rows of each."""

    def __init__(self, sources: list[Examples], devices: Devices, tokens: int, seed: int) -> None:
        self._sources, self._devices, self._seed = sources, devices, seed
        self._shapes = Shapes(tokens, devices.count)
        packed = self._pack()
        self.steps = len(packed)  # in every epoch
        self.tokens = sum(int(source.lengths.sum()) for source in sources)
        self.fill = self.tokens / sum(packing.time * len(packing.rows) for _, packing in packed)
        self.example_batches = [self._batch(*last) for last in dict(packed).items()]

    def epoch(self, number: int, skip: int = 0) -> Iterator[tuple[Batch, int]]:
        """Batches with their counts of real tokens: the same whenever an epoch is asked for."""
        rng = np.random.default_rng([self._seed, number])
        packed = self._pack(rng)
        if len(self._sources) > 1:
            packed = [packed[index] for index in rng.permutation(len(packed))]
        for source, packing in packed[skip:]:
            tokens = source.lengths[[example for row in packing.rows for example in row]].sum()
            yield self._batch(source, packing), int(tokens)

    def _pack(self, rng: np.random.Generator | None = None) -> list[tuple[Examples, Packing]]:
        return [(source, x) for source in self._sources for x in source.pack(self._shapes, rng)]

    def _batch(self, source: Examples, packing: Packing) -> Batch:
        return source.batch(Layout(self._devices.own(packing), source.lengths))
