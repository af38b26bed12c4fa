"""Covers sentences of any length with windows that a model can hold."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

OVERLAP = 0.25  # of a window, at least


class Window(NamedTuple):
    """The model reads the pieces `seen`, and its states count for those `kept`."""

    seen: range
    kept: range


def windows(start: int, end: int, size: int) -> Iterator[Window]:
    """Overlapping windows of at most `size` over the pieces from `start` to `end`.

    Each piece is kept once: by the window in which it is furthest from an edge.
    """
    if end - start <= size:
        yield Window(range(start, end), range(start, end))
        return
    count = 1 + math.ceil((end - start - size) / (size - int(size * OVERLAP)))
    starts = start + np.arange(count) * (end - start - size) // (count - 1)
    bounds = [start, *(starts[:-1] + size + starts[1:]) // 2, end]
    for first, low, high in zip(starts, bounds, bounds[1:], strict=False):
        yield Window(range(first, first + size), range(low, high))
