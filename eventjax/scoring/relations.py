"""Scores of directed relations, by the rule of SemEval-2010 Task 8."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from statistics import fmean

from eventjax.document import Document, Sentence, map_sentences
from eventjax.scoring.alignment import Pair, align
from eventjax.scoring.answers import as_answers, is_answers
from eventjax.scoring.counts import Score, score_mentions, set_rates
from eventjax.scoring.mentions import Mention, Ranges, both_sides
from eventjax.text.pairs import OTHER, UNLABELLED

Place = tuple[int, Ranges]  # a sentence's index and two ranges of its tokens, in the text's order


def score_relations(gold: list[Document], predicted: list[Document]) -> Score:
    """Other is no relation, so it counts only in `accuracy`."""
    if is_answers(gold) or is_answers(predicted):
        gold, predicted = as_answers(gold, predicted)
    pairs = align(gold, predicted, "relations")
    expected, found = scored_sides(pairs)

    score = score_mentions(expected, found)
    either_way = score_mentions(undirected(expected), undirected(found))
    for label, row in score["per_label"].items():
        row["undirected_f1"] = either_way["per_label"][label]["f1"]
    in_gold = [row["f1"] for row in score["per_label"].values() if row["support"]]
    related = ({mention.sentence for mention in side} for side in (expected, found))
    return score | {
        "sentence_f1": set_rates(*related)["f1"],
        "span_f1": set_rates(_ends(expected), _ends(found))["f1"],
        "macro_f1": fmean(in_gold or [0.0]),  # the official scorer skips labels that gold lacks
        "undirected_f1": either_way["f1"],
        "accuracy": _accuracy(places(pairs, UNLABELLED.__ne__), expected, found),
    }


def gold_for_relation(documents: list[Document], label: str) -> list[Document]:
    """The gold for a model of one relation: the others are Other, and unlabelled pairs stay so."""

    def narrowed(sentence: Sentence) -> Sentence:
        kept = [
            pair if pair.label in (label, UNLABELLED) else replace(pair, label=OTHER)
            for pair in sentence.relations or ()
        ]
        return replace(sentence, relations=kept) if kept else sentence

    return map_sentences(documents, narrowed) if label else documents


def scored_sides(pairs: list[Pair]) -> tuple[list[Mention], list[Mention]]:
    """Gold and predicted relations, without those on pairs that the gold gives no label."""
    gold, predicted = both_sides(pairs, "relations")
    unscored = unscored_places(pairs)
    return gold, [mention for mention in predicted if place(mention) not in unscored]


def unscored_places(pairs: list[Pair]) -> set[Place]:
    return places(pairs, UNLABELLED.__eq__) - places(pairs, UNLABELLED.__ne__)


def places(pairs: list[Pair], wanted: Callable[[str], bool]) -> set[Place]:
    """The gold's pairs of words that have a wanted label."""
    return {
        (index, tuple(sorted((end.start, end.end) for end in (relation.head, relation.tail))))
        for index, pair in enumerate(pairs)
        for relation in pair.gold.relations or ()
        if wanted(relation.label)
    }


def _ends(relations: list[Mention]) -> set[tuple]:
    """The heads and the tails, each with its sentence and its side."""
    return {
        (m.sentence, side, m.pieces[side], m.chars and m.chars[side])
        for m in relations
        for side in range(2)
    }


def _accuracy(labelled: set[Place], gold: list[Mention], predicted: list[Mention]) -> float:
    """Over the pairs that the gold labels or a prediction relates."""
    expected, found = Counter(gold), Counter(predicted)
    wrong = set(map(place, (expected - found) + (found - expected)))
    return len(labelled - wrong) / max(len(labelled | wrong), 1)


def place(mention: Mention) -> Place:
    return mention.sentence, tuple(sorted(mention.pieces))


def undirected(relations: list[Mention]) -> list[Mention]:
    return [m._replace(pieces=place(m)[1], chars=tuple(sorted(m.chars))) for m in relations]
