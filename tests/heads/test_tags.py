import jax
import numpy as np
import pytest

from eventjax.heads.tags import Tags
from eventjax.layers.compute import Compute


@pytest.mark.parametrize(("prior_bias", "odds"), [(True, [1, 0.1, 0.001]), (False, [1, 1, 1])])
def test_with_prior_bias_an_untrained_head_gives_the_labels_their_frequencies(prior_bias, odds):
    head = Tags(label_counts=(1000, 100, 0), compute=Compute(), crf=False, prior_bias=prior_bias)
    states, inputs = np.zeros((2, 1, 4), "f"), {"segments": np.zeros((2, 1), int)}
    potentials, _ = head.init_with_output(jax.random.key(0), states, inputs)
    assert np.exp(potentials.emissions[1, 0, 0]) == pytest.approx(odds, rel=1e-5)
