"""Causes and their effects, as spans of any length, from raw text.

A BiLSTM reads the sentence and a CRF tags the effects. For each, a second BiLSTM tags its causes.

    eventjax --config causes --config.data=causal_news --config.vectors=glove-wiki-gigaword-300
"""

from eventjax.config import defaults


def get_config():
    return defaults(
        task="effects,causes",
        relation="Cause-Effect",
        layers=2,
        head_layers=1,
        direction="both",
        characters=32,
        context=0,
        distance=20,
        dropout=0.4,
        input_dropout=0.5,
        word_dropout=0.1,
        weight_decay=0.05,
        averaging=0.998,
        batch_tokens=400,
        learning_rate=2e-3,
        epochs=25,
        patience=6,
        select_by="f1",
    )
