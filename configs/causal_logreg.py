"""Whether a pair is causal, and which way: logistic regression on Doc2Vec vectors (DBpedia, Google
Summer of Code 2021).

Departures: beside the sentence's vector, those of the words left of, between and right of the pair;
Doc2Vec is given tokens, and never the test text; class weights; the direction is predicted too.

    eventjax --config causal_logreg --config.data=semeval2010_task8
"""

from eventjax.config import defaults


def get_config():
    return defaults(
        task="relations",
        model="pair_logreg",
        relation="Cause-Effect",
        doc2vec=100,
        negatives=1.0,  # so that on raw text it does not link any two words near a cue
        class_weights=1.0,
        select_by="f1",
    )
