"""Causal pairs from unlabelled text: a classifier, retrained in rounds on sentences that repeat the
pairs of its training data (DBpedia, Google Summer of Code 2021). See docs/relations.md.

Variants: `:lstm` (the default) is the three-part LSTM, `:logreg` logistic regression on Doc2Vec,
`:relations` the BiLSTM with attention.

Departures: dev picks the round to keep; --config.selection=believed adds only the matches that
the classifier believes, and at a lower weight.

    eventjax --config causal_bootstrap --config.data=semeval2010_task8 \
        --config.vectors=glove-wiki-gigaword-300 --config.pool=WIKIEXTRACTOR_FOLDER
"""

from eventjax.config_files import load_config
from eventjax.errors import UserError

MARKED = {"model": "marked_pair", "distance": 20, "hidden": 200, "dropout": 0.4}
VARIANTS = {
    "lstm": ("causal_lstm", {"class_weights": 0.0}),
    "logreg": ("causal_logreg", {}),
    "relations": ("causal_lstm", {"class_weights": 0.0, **MARKED}),
}


def get_config(variant="lstm"):
    if variant not in VARIANTS:
        raise UserError(f"there is no variant {variant!r}. Choose from: {', '.join(VARIANTS)}.")
    base, changes = VARIANTS[variant]
    config = load_config(base)
    # Nobody has marked the pool's pairs, so the model needs more practice at picking the words.
    config.update(changes, negatives=2.0, pool="sample", rounds=5)
    return config
