import jax
import numpy as np
import pytest

from eventjax.layers.dropout import Dropout, keep_mask


def test_masks_have_the_rate_and_are_independent_across_places_and_keys():
    first, second = (np.array(keep_mask(jax.random.key(seed), 0.3, (500, 400))) for seed in (0, 1))
    assert first.mean() == pytest.approx(0.7, abs=0.005)
    for other in second, np.roll(first, 1, 0), np.roll(first, 1, 1), np.roll(second, 1, 1):
        assert abs(np.corrcoef(first.ravel(), other.ravel())[0, 1]) < 0.01


def test_dropout_keeps_the_mean_and_needs_a_key():
    x = np.ones(100_000, "f")
    dropped = Dropout(0.5).apply({}, x, rngs={"dropout": jax.random.key(0)})
    assert set(dropped.tolist()) == {0, 2}
    assert dropped.mean() == pytest.approx(1, abs=0.02)
    assert (Dropout(0.5).apply({}, x) == 1).all()
