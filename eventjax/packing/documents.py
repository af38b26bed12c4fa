"""Packing that keeps each document's sentences together, in the rows of one device."""

import bisect
from collections import defaultdict

import numpy as np

from eventjax.errors import UserError
from eventjax.packing.rows import Packing, Shapes, slots

MAX_DOCUMENT_TOKENS = 50_000
TRIES = 4  # documents that may fail to fit before a device's rows count as full


def check_size(id: str, tokens: int) -> None:
    if tokens > MAX_DOCUMENT_TOKENS:
        raise UserError(
            f"Document {id!r} has {tokens:,} tokens, and this model reads at most "
            f"{MAX_DOCUMENT_TOKENS:,} at once. Split it into documents."
        )


def most_documents(rows: int) -> int:
    """How many documents one device's rows hold at most."""
    return 2 * rows


def pack_documents(
    lengths: np.ndarray, owners: np.ndarray, shapes: Shapes, rng: np.random.Generator | None = None
) -> list[Packing]:
    """As `rows.pack`, for sentences that belong to the documents `owners`.

    Which documents share a device never changes, so every epoch has the same number of steps.
    """
    sizes: list[int] = lengths.tolist()
    documents = defaultdict(list)
    for sentence in np.argsort(-lengths, kind="stable")[: np.count_nonzero(lengths)].tolist():
        documents[owners[sentence]].append(sentence)

    by_shape = defaultdict(list)
    for sentences in documents.values():
        time, rows = shapes.holding(sizes[sentences[0]])
        rows //= shapes.devices
        while not _Rows(time, rows, sizes).add(sentences):
            rows *= 2
        by_shape[time, rows].append((sum(sizes[s] for s in sentences), sentences))

    packings = []
    for (time, rows), waiting in sorted(by_shape.items(), reverse=True):
        waiting.sort()
        blocks: list[list[list[int]]] = []
        while waiting or len(blocks) % shapes.devices:
            blocks.append(_Rows(time, rows, sizes).fill(waiting))
        if rng is not None:
            blocks = [blocks[i] for i in rng.permutation(len(blocks))]
        for first in range(0, len(blocks), shapes.devices):
            together = blocks[first : first + shapes.devices]
            packings.append(Packing(time, [row for block in together for row in block]))
    return packings if rng is None else [packings[i] for i in rng.permutation(len(packings))]


class _Rows:
    """One device's rows, as they fill."""

    def __init__(self, time: int, count: int, sizes: list[int]) -> None:
        self._time, self._sizes = time, sizes
        self._rows: list[list[int]] = [[] for _ in range(count)]
        self._gaps = [(time, row) for row in range(count)]  # ascending

    def add(self, sentences: list[int]) -> bool:
        """Puts each sentence in the smallest gap that holds it: all of them, or none."""
        rows, gaps = [list(row) for row in self._rows], list(self._gaps)
        for sentence in sentences:
            fit = bisect.bisect_left(gaps, (self._sizes[sentence], 0))
            if fit == len(gaps):
                return False
            room, row = gaps.pop(fit)
            rows[row].append(sentence)
            if len(rows[row]) < slots(self._time):
                bisect.insort(gaps, (room - self._sizes[sentence], row))
        self._rows, self._gaps = rows, gaps
        return True

    def fill(self, waiting: list[tuple[int, list[int]]]) -> list[list[int]]:
        """Takes the largest documents that fit out of `waiting`, which is sorted by size."""
        room = limit = self._time * len(self._rows)
        added = failures = 0
        while added < most_documents(len(self._rows)) and failures < TRIES:
            if not (fits := bisect.bisect_left(waiting, (min(room, limit) + 1,))):
                break
            size, sentences = waiting[fits - 1]
            if self.add(sentences):
                del waiting[fits - 1]
                room, added = room - size, added + 1
            else:
                limit, failures = size * 7 // 8, failures + 1
        return self._rows
