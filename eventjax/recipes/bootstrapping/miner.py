"""Finds the pairs in a pool that are worth classifying, given the training data."""

from dataclasses import dataclass
from typing import Self

from eventjax.document import Document
from eventjax.model.predictor import Predictor
from eventjax.recipes.bootstrapping.cues import cued_pairs, learn_cues
from eventjax.recipes.bootstrapping.pool import Candidate, Pool
from eventjax.recipes.bootstrapping.seeds import (
    Seeds,
    Words,
    is_related,
    match_seeds,
    seeds_of,
    without_seeds,
    words_of,
)


@dataclass
class CandidateMiner:
    pool: Pool
    seeds: Seeds
    cues: dict[str, float]
    matches: list[Candidate]  # of the seeds
    cued: list[Candidate]  # the other pairs that are worth classifying

    @classmethod
    def of(cls, pool: Pool, train: list[Document], max_gap: int) -> Self:
        seeds, cues = seeds_of(train), learn_cues(train)
        cued = without_seeds(pool, cued_pairs(pool, cues, max_gap), seeds)
        return cls(pool, seeds, cues, match_seeds(pool, seeds, max_gap), cued)

    def new_pairs(self, model: Predictor) -> list[list[Candidate]]:
        """The pairs that are related but are no seeds, best first, each as all its mentions."""
        found = [c for c in self.pool.classify(self.cued, model) if is_related(c.relation)]
        # A sentence's candidates are rivals for one cue, so only its best one counts.
        best = one_a_sentence(sorted(found, key=lambda c: -(c.relation.score or 0)))
        mentions: dict[tuple[Words, str], list[Candidate]] = {}
        for mention in best:
            words = words_of(self.pool.sentences[mention.sentence], mention.relation)
            mentions.setdefault((words, mention.relation.label), []).append(mention)
        return list(mentions.values())


def one_a_sentence(candidates: list[Candidate]) -> list[Candidate]:
    """The first of each sentence."""
    firsts: dict[int, Candidate] = {}
    for candidate in candidates:
        firsts.setdefault(candidate.sentence, candidate)
    return list(firsts.values())
