"""Whole events: triggers, their typed arguments and any attributes, in one recurrent model.

A BiLSTM reads the sentence. One CRF tags the triggers; for each trigger, a second BiLSTM is told
its place and type, and tags its arguments, nested ones too.

    eventjax --config events --config.data=FOLDER --config.vectors=glove-wiki-gigaword-300
"""

from eventjax.config import defaults


def get_config():
    return defaults(
        task="triggers,attributes,arguments",
        layers=1,
        head_layers=1,
        direction="both",
        word_path=256,
        characters=32,
        context=1,
        distance=20,
        prior_bias=True,
        dropout=0.3,
        input_dropout=0.4,
        word_dropout=0.05,
        weight_decay=0.05,
        averaging=0.998,
        batch_tokens=400,
        learning_rate=2e-3,
        patience=6,
        tune_recall=True,
        select_by="f1",
    )
