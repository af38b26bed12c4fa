import jax
import numpy as np
import pytest

from eventjax.encoders.embeddings import Embeddings
from eventjax.features.featuriser import UNKNOWN, FeatureSettings
from eventjax.layers.compute import Compute

SHAPE = 100, 40
LEARNED = {"words": np.ones(SHAPE, int)}
PRETRAINED = {"vectors": np.ones((*SHAPE, 3), "f"), "has_vector": np.ones(SHAPE, bool)}


@pytest.mark.parametrize("tokens", [LEARNED, PRETRAINED, LEARNED | PRETRAINED])
def test_in_training_a_share_of_the_words_read_as_unknown_and_the_rest_as_they_are(tokens):
    embed = Embeddings(
        features=FeatureSettings(word_size=3),
        sizes={"words": 2},
        compute=Compute(),
        word_dropout=0.25,
    )
    variables = jax.tree.map(lambda x: x + 1, embed.init(jax.random.key(0), tokens))
    weights = variables["params"]
    unknown = weights["unknown"] if "vectors" in tokens else weights["words"][UNKNOWN]
    (plain,) = embed.apply(variables, tokens)
    (noisy,) = embed.apply(variables, tokens, rngs={"dropout": jax.random.key(1)})
    dropped = (noisy == unknown).all(-1)
    assert not (plain == unknown).any()
    assert dropped.mean() == pytest.approx(0.25, abs=0.02)
    np.testing.assert_array_equal(noisy[~dropped], plain[~dropped])
