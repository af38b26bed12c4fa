"""Event triggers with a supervised document vector: DEEB-RNN (Zhao, Jin, Wang & Cheng 2018).

Variants: `:0` has no supervised attention, `:1` on words, `:2` on sentences, `:3` (the default)
on both; `:bigru` is the detector alone. The paper's entity types are
--config.entities=true; without them, the model runs on raw text.

Departures: Adam with averaging in place of SGD; characters; a recall bias; BIO tags, so that a
trigger may have several words. Gold attention is divided by its sum.

    eventjax --config deeb_rnn --config.data=FOLDER --config.vectors=word2vec-google-news-300
"""

from eventjax.config import defaults
from eventjax.errors import UserError

VARIANTS = {
    "0": {"model": "deeb", "word_supervision": 0.0, "sentence_supervision": 0.0},
    "1": {"model": "deeb", "sentence_supervision": 0.0},
    "2": {"model": "deeb", "word_supervision": 0.0},
    "3": {"model": "deeb"},
    "bigru": {"model": "tagger"},
}


def get_config(variant="3"):
    if variant not in VARIANTS:
        raise UserError(f"there is no variant {variant!r}. Choose from: {', '.join(VARIANTS)}.")
    return defaults(
        task="triggers",
        cell="gru",
        layers=1,
        hidden=300,
        direction="both",
        crf=False,
        prior_bias=True,
        word_size=300,
        characters=64,
        dropout=0.5,
        input_dropout=0.5,
        averaging=0.99,
        batch_tokens=800,
        learning_rate=2e-3,
        epochs=40,
        patience=8,
        tune_recall=True,
        **VARIANTS[variant],
    )
