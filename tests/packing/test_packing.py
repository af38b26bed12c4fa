import numpy as np
import pytest

from eventjax.packing.documents import most_documents, pack_documents
from eventjax.packing.rows import Layout, Shapes, pack, slots


def check(packings, lengths, devices):
    placed = [sequence for packing in packings for row in packing.rows for sequence in row]
    assert sorted(placed) == np.flatnonzero(lengths).tolist()
    for packing in packings:
        assert len(packing.rows) % devices == 0
        assert all(lengths[row].sum() <= packing.time for row in packing.rows)
        assert all(len(row) <= slots(packing.time) for row in packing.rows)


@pytest.mark.parametrize("seed", range(10))
def test_every_sequence_is_placed_once_whatever_the_shapes(seed):
    rng = np.random.default_rng(seed)
    lengths = np.r_[rng.integers(0, 60, rng.integers(300)), rng.choice([1, 255, 256, 257, 700], 2)]
    shapes = Shapes(int(rng.choice([1, 100, 1600])), devices=int(rng.integers(1, 5)))
    packings = pack(lengths, shapes, rng)
    check(packings, lengths, shapes.devices)
    assert len(packings) == len(pack(lengths, shapes))


def test_rows_are_nearly_full_and_epochs_differ():
    lengths = np.random.default_rng(0).gamma(3, 8, 5000).astype(int) + 1
    first, again, other = (
        pack(lengths, Shapes(1600, 2), np.random.default_rng(s)) for s in (1, 1, 2)
    )
    assert lengths.sum() / sum(packing.time * len(packing.rows) for packing in first) > 0.97
    assert first == again != other


def test_one_long_sentence_does_not_lengthen_the_others_rows():
    lengths = np.r_[5000, np.full(1000, 20)]
    cells = sum(packing.time * len(packing.rows) for packing in pack(lengths, Shapes(1600, 2)))
    assert cells < 1.5 * lengths.sum()


def test_a_layout_puts_values_in_and_takes_them_out():
    lengths = np.array([2, 3, 1])
    (packing,) = pack(lengths, Shapes(tokens=24, time=12))
    layout = Layout(packing, lengths)
    array = layout.per_token(layout.positions(np.array([10, 20, 30])))
    assert array[:7, 0].tolist() == [20, 21, 22, 10, 11, 0, 0]
    assert layout.segments[:2].tolist() == [[0, 0], [0, -1]]
    assert array[layout.cells].tolist() == [20, 21, 22, 10, 11, 30]


@pytest.mark.parametrize("seed", range(10))
def test_a_document_stays_on_one_device(seed):
    rng = np.random.default_rng(seed)
    owners = np.arange(41).repeat(np.r_[500, rng.integers(0, 15, 40)])
    lengths = rng.integers(0, 70, len(owners))
    shapes = Shapes(800, devices=int(rng.integers(1, 4)))
    packings = pack_documents(lengths, owners, shapes, rng)
    check(packings, lengths, shapes.devices)
    assert len(packings) == len(pack_documents(lengths, owners, shapes))
    seen = []
    for packing in packings:
        rows = len(packing.rows) // shapes.devices
        for first in range(0, len(packing.rows), rows):
            held = {owners[s] for row in packing.rows[first : first + rows] for s in row}
            assert len(held) <= most_documents(rows)
            seen += held
    assert len(seen) == len(set(seen))
