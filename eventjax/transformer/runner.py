"""Runs a model on this host's devices: from words, through pieces and windows, to vectors."""

import itertools
from collections.abc import Sequence
from typing import Any

import jax
import numpy as np

from eventjax.devices import ROWS, Devices, prefetch
from eventjax.packing.rows import Layout, Shapes, pack
from eventjax.transformer.architecture import Architecture, Groups
from eventjax.transformer.bert import TransformerBlock
from eventjax.transformer.files import WEIGHTS, Files, damaged
from eventjax.transformer.pieces import Tokenizer
from eventjax.transformer.weights import Weights
from eventjax.transformer.windows import windows

LONGEST = 512  # pieces in a window, with [CLS] and [SEP]
CPU_PIECES, ACCELERATOR_PIECES = 512, 8192  # in a batch, for each device


class Transformer:
    """A frozen BERT that gives each word a vector.

    For each group of layers, that is the mean state over those layers and the word's pieces,
    standardised. The groups' vectors are concatenated.
    """

    def __init__(self, files: Files, sizes: Architecture, groups: Groups, precision: str) -> None:
        self._path, self._sizes = files[WEIGHTS], sizes
        self._tokenizer = Tokenizer(files, sizes.vocab_size)
        self._devices = devices = Devices(local=True)
        weights = Weights(self._path, sizes)

        # The tables stay on the host: a multilingual one outweighs all the layers.
        self._table = weights.table("word", sizes.vocab_size)
        self._positions = weights.table("position", sizes.max_position_embeddings)
        self._positions = self._positions + weights.table("token_type", sizes.type_vocab_size)[0]
        self._norm = weights.norm("embeddings")

        # [layers, groups, 1]: each layer's weight in each group's mean. Layer 0 is the embeddings.
        self._mix = np.zeros((max(map(max, groups)) + 1, len(groups), 1), np.float32)
        for number, group in enumerate(groups):
            self._mix[group, number] = 1 / len(group)
        self._blocks = [
            self._replicate((weights.block(index), mix)) for index, mix in enumerate(self._mix[1:])
        ]
        block: Any = TransformerBlock(sizes, devices.compute(precision))

        def step(state: Any, batch: Any) -> Any:
            (params, mix), (x, mean, segments) = state, batch
            x = block.apply({"params": params}, x, segments)
            return x, mean + mix * x[:, :, None], segments  # [time, rows, groups, hidden]

        self._step = devices.compile(step, ROWS)  # compiled once, and called for every block

    def _replicate(self, arrays: Any) -> Any:
        if self._devices.platform == "cpu":  # devices share an array that JAX itself has aligned
            arrays = jax.tree.map(np.asarray, jax.device_put(arrays))
        return jax.device_put(arrays, self._devices.replicated)

    def __call__(self, sentences: Sequence[Sequence[str]]) -> np.ndarray:
        """[words, dim], for sentences that are not empty."""
        pieces = self._tokenizer.split([word for sentence in sentences for word in sentence])
        word_bounds = np.cumsum([0, *map(len, pieces)])
        bounds = word_bounds[np.cumsum([0, *map(len, sentences)])]
        states = self._states(np.fromiter(itertools.chain(*pieces), np.int32), bounds.tolist())
        sums = np.add.reduceat(states, word_bounds[:-1])  # as good as means, once standardised
        if not np.isfinite(sums).all():
            raise damaged(self._path, "its weights give numbers that are not finite")
        return _standardise(sums, 1e-12).astype(np.float16).reshape(len(pieces), -1)

    def _states(self, pieces: np.ndarray, bounds: list[int]) -> np.ndarray:
        """[pieces, groups, hidden], for sentences that lie end to end between `bounds`."""
        size = min(self._sizes.max_position_embeddings, LONGEST) - 2
        covers = [w for start, end in itertools.pairwise(bounds) for w in windows(start, end, size)]
        lengths = np.array([len(window.seen) + 2 for window in covers])
        firsts = lengths.cumsum() - lengths
        ids, targets = np.empty(lengths.sum(), np.int32), np.full(lengths.sum(), -1)
        ids[firsts], ids[firsts + lengths - 1] = self._tokenizer.cls, self._tokenizer.sep
        for first, (seen, kept) in zip(firsts + 1, covers, strict=True):
            shift = first - seen.start
            ids[seen.start + shift : seen.stop + shift] = pieces[seen.start : seen.stop]
            targets[kept.start + shift : kept.stop + shift] = kept

        def start(layout: Layout) -> tuple[Layout, jax.Array]:
            positions = layout.per_token(layout.positions(np.zeros_like(firsts)))
            batch = layout.per_token(ids[layout.positions(firsts)])
            return layout, self._run(batch, positions, layout.segments)

        states = np.empty((len(pieces), self._mix.shape[1], self._sizes.hidden_size), np.float32)
        packings = pack(lengths, self._shapes(len(ids)))
        for layout, result in prefetch(start(Layout(packing, lengths)) for packing in packings):
            places, (times, rows) = targets[layout.positions(firsts)], layout.cells
            real = places >= 0
            states[places[real]] = np.asarray(result)[times[real], rows[real]]
        return states

    def _shapes(self, pieces: int) -> Shapes:
        """Full batches, unless there is so little to do that one short row a device is quicker."""
        count = self._devices.count
        full = CPU_PIECES if self._devices.platform == "cpu" else ACCELERATOR_PIECES
        if pieces > CPU_PIECES * count // 2:
            return Shapes(full * count, count, time=128, growth=4)
        return Shapes(0, count, time=32 if pieces <= 32 * count else 128, growth=4)

    def _run(self, ids: np.ndarray, positions: np.ndarray, segments: np.ndarray) -> jax.Array:
        """Piece ids, [time, rows], to each group's mean state, [time, rows, groups, hidden]."""
        x = _standardise(self._table[ids] + self._positions[positions], self._sizes.layer_norm_eps)
        x = x * self._norm["scale"] + self._norm["bias"]
        batch = x, self._mix[0] * x[:, :, None], segments
        for block in self._blocks:
            batch = self._step(block, batch)
        return batch[1]


def _standardise(x: np.ndarray, epsilon: float) -> np.ndarray:
    """To zero mean and unit root mean square along the last axis, in place."""
    x -= x.mean(-1, keepdims=True)
    x /= np.sqrt(np.einsum("...i,...i", x, x)[..., None] / x.shape[-1] + epsilon)
    return x
