"""A new loss: the focal loss (Lin et al. 2017), which spends less on tags that are already easy.

eventjax --config examples/focal_loss.py --config.gamma=1.5 --workdir runs/focal
"""

from typing import Literal

import jax.numpy as jnp

from eventjax.components import Amount
from eventjax.config import defaults
from eventjax.heads.head import Losses, cross_entropy
from eventjax.heads.tags import Tags


class Focal(Tags):
    """Each token's loss is -(1 - p)^gamma log p, where p is its gold tag's probability."""

    gamma: Amount = 2.0  # 0 is the cross-entropy
    crf: Literal[False] = False  # a CRF has no loss for one token

    def loss(self, scores, targets):
        tags, real = targets["tags"], targets["segments"] >= 0  # [time, rows]
        logits = (scores.emissions - self.logit_adjustment()).reshape(*tags.shape, -1)
        losses = cross_entropy(logits, tags)
        # Above 0, where a power below 1 has no gradient.
        miss = jnp.maximum(1 - jnp.exp(-losses), 1e-6)
        return Losses({"focal": jnp.sum(miss**self.gamma * losses, where=real)}, real.sum())


def get_config():
    return defaults(
        task="triggers",
        head="examples.focal_loss:Focal",
        prior_bias=True,
        layers=1,
        hidden=64,
        direction="both",
        word_dropout=0.05,
        batch_tokens=400,
        learning_rate=0.01,
        epochs=8,
    )
