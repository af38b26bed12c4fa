"""Scores of semantic roles, by the rule of the CoNLL-2005 shared task."""

from eventjax.document import Document
from eventjax.scoring.alignment import Pair, align
from eventjax.scoring.counts import Score, score_mentions
from eventjax.scoring.mentions import both_sides
from eventjax.scoring.predicates import predicates


def score_frames(gold: list[Document], predicted: list[Document]) -> Score:
    """Unlike srl-eval.pl, which skips a spurious predicate, counts its arguments as wrong."""
    pairs = align(gold, predicted, "frames")
    spurious = sum(len(predicates(pair.predicted) - predicates(pair.gold)) for pair in pairs)
    score = score_mentions(*both_sides(pairs, "frames")) | {"spurious_predicates": spurious}
    if elsewhere := count_elsewhere(pairs):
        score["arguments_elsewhere"] = elsewhere
    return score


def count_elsewhere(pairs: list[Pair]) -> int:
    """The gold arguments that lie outside their trigger's sentence, and so in no score."""
    return sum(frame.elsewhere for pair in pairs for frame in pair.gold.frames or ())
