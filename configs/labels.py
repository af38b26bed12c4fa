"""The labels of a sentence or a document, with their probabilities: three BiLSTMs with attention.

For a few hundred long documents, `doc_types` is likely to do better.

    eventjax --config labels --config.data=FOLDER --config.vectors=glove-wiki-gigaword-300
"""

from eventjax.config import defaults


def get_config():
    return defaults(
        task="labels",
        members=3,
        layers=1,
        direction="both",
        characters=32,
        dropout=0.4,
        input_dropout=0.55,
        word_dropout=0.1,
        weight_decay=0.05,
        averaging=0.998,
        batch_tokens=400,
        learning_rate=4e-3,
        patience=12,
        tune_recall=True,
        select_by="f1",
    )
