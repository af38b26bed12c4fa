"""Fits sequences into rows, and rows into batches of a few shapes."""

import bisect
from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

TOKENS_PER_SLOT = 6  # a row has a slot for this many tokens, so that slots stay cheap


@dataclass(frozen=True)
class Shapes:
    """Batches of about `tokens` tokens, whose rows are `time`, or a `growth` multiple, long."""

    tokens: int
    devices: int = 1
    time: int = 50
    growth: int = 2

    def holding(self, length: int) -> tuple[int, int]:
        """The time and rows of the shortest shape that can hold a sequence."""
        time = self.time
        while time < length:
            time *= self.growth
        return time, max(1, round(self.tokens / time / self.devices)) * self.devices


@dataclass(frozen=True)
class Packing:
    """Which sequences one batch holds, and where."""

    time: int
    rows: list[list[int]]  # the sequences of each row, in order


class Batch(NamedTuple):
    """What a network reads. Every array has the rows as its second axis."""

    tokens: dict[str, Any]  # their features, [time, rows, ...]
    segments: Any  # [time, rows]; see `layers.segments`
    heads: dict[str, dict[str, Any]]  # the inputs, and any targets, of each task


class Layout:
    """Moves values between flat arrays and one batch's [time, rows] arrays."""

    def __init__(self, packing: Packing, lengths: np.ndarray) -> None:
        counts = np.array([len(row) for row in packing.rows])
        row, slot = np.arange(len(counts)).repeat(counts), ranges(counts)
        self.shape = (packing.time, len(counts))
        self.sequences = np.array([sequence for row in packing.rows for sequence in row], int)
        sizes = lengths[self.sequences]
        before = firsts(sizes)
        self.start = before - before[np.arange(len(sizes)) - slot]  # in its row
        self._sizes, self.slots, self._within = sizes, (slot, row), ranges(sizes)
        self.cells = (self.start.repeat(sizes) + self._within, row.repeat(sizes))
        self.segments = self.per_token(slot.repeat(sizes), padding=-1)

    def positions(self, firsts: np.ndarray) -> np.ndarray:
        """Each cell's index in a flat array in which sequence i starts at `firsts[i]`."""
        return firsts[self.sequences].repeat(self._sizes) + self._within

    def per_token(self, values: np.ndarray, padding: int = 0) -> np.ndarray:
        """Values in the order of `cells`, as [time, rows, ...]."""
        return _scatter(values, self.cells, self.shape, padding)

    def per_sequence(self, values: np.ndarray) -> np.ndarray:
        """Values in the order of `sequences`, as [slots, rows, ...]. An empty slot holds 0."""
        return _scatter(values, self.slots, (slots(self.shape[0]), self.shape[1]), 0)


def _scatter(values: np.ndarray, places: tuple, shape: tuple[int, int], padding: int) -> np.ndarray:
    kind = np.float32 if values.dtype.kind == "f" else np.int32
    array = np.full((*shape, *values.shape[1:]), padding, kind)
    array[places] = values
    return array


def pack(
    lengths: np.ndarray, shapes: Shapes, rng: np.random.Generator | None = None
) -> list[Packing]:
    """Batches that hold every non-empty sequence once; shuffled, if given a generator.

    Each row takes the longest sequence that still fits, again and again, so short ones fill the
    gaps. The layout follows from the lengths alone: every epoch has the same number of steps.
    """
    order = np.arange(len(lengths))[::-1] if rng is None else rng.permutation(len(lengths))
    waiting: dict[int, list[int]] = defaultdict(list)
    for sequence, length in zip(order.tolist(), lengths[order].tolist(), strict=True):
        waiting[length].append(sequence)
    sizes = sorted(set(waiting) - {0})

    def fill(time: int) -> list[int]:
        row: list[int] = []
        room, most = time, slots(time)
        while len(row) < most and (fits := bisect.bisect_right(sizes, room)):
            size = sizes[fits - 1]
            row.append(waiting[size].pop())
            room -= size
            if not waiting[size]:
                del sizes[fits - 1]
        return row

    packings = []
    while sizes:
        time, count = shape = shapes.holding(sizes[-1])
        rows = []
        while sizes and shapes.holding(sizes[-1]) == shape:
            rows += [fill(time) for _ in range(count)]
        if rng is not None:
            rows = [rows[i] for i in rng.permutation(len(rows))]
        packings += [Packing(time, rows[i : i + count]) for i in range(0, len(rows), count)]
    return packings if rng is None else [packings[i] for i in rng.permutation(len(packings))]


def slots(time: int) -> int:
    """The most sequences that a row holds."""
    return max(1, time // TOKENS_PER_SLOT)


def ranges(sizes: np.ndarray) -> np.ndarray:
    """0 to size - 1 for each size, end to end."""
    return np.arange(sizes.sum()) - firsts(sizes).repeat(sizes)


def firsts(sizes: np.ndarray) -> np.ndarray:
    """Where each begins, if they lie end to end."""
    return sizes.cumsum() - sizes
