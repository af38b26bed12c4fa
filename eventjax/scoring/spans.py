"""Scores of the layers that are plain spans."""

from operator import eq

from eventjax.document import Document, Sentence
from eventjax.scoring.alignment import align
from eventjax.scoring.counts import Score, score_mentions
from eventjax.scoring.mentions import both_sides
from eventjax.text.tags import to_bio


def score_triggers(gold: list[Document], predicted: list[Document]) -> Score:
    pairs = align(gold, predicted, "triggers")
    right = sum(sum(map(eq, _tags(pair.gold), _tags(pair.predicted))) for pair in pairs)
    tokens = sum(len(pair.gold.tokens) for pair in pairs)
    return score_mentions(*both_sides(pairs, "triggers")) | {"accuracy": right / max(tokens, 1)}


def score_entities(gold: list[Document], predicted: list[Document]) -> Score:
    return score_mentions(*both_sides(align(gold, predicted, "entities"), "entities"))


def _tags(sentence: Sentence) -> list[str]:
    return to_bio(sentence.triggers or [], len(sentence.tokens))
