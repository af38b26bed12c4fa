"""Which of the pool's pairs a round adds to the training data."""

import random
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from eventjax.components import Amount, Range
from eventjax.model.predictor import Predictor
from eventjax.recipes.bootstrapping.miner import CandidateMiner, one_a_sentence
from eventjax.recipes.bootstrapping.pool import Candidate, Pool
from eventjax.recipes.bootstrapping.seeds import is_related, match_seeds, seeds_of, without_seeds
from eventjax.text.candidates import candidate_pairs
from eventjax.text.pairs import OTHER

PARTS = 5  # a round takes one part of the seed matches, so that the pool lasts
NEW_PAIRS = 100  # that a round of self-training adds, at most


@dataclass(frozen=True, kw_only=True)
class Selection:
    pool: str = ""
    rounds: Annotated[int, Range(0, 101)] = 0
    selection: Literal["source", "believed", "self_training"] = "source"
    added_weight: Amount = 0.1
    max_gap: int = 8
    seed: int = 0

    @property
    def ignores(self) -> set[str]:
        return {"added_weight"} if self.selection == "source" else set()

    def select(
        self, miner: CandidateMiner, earlier: list[Candidate], model: Predictor
    ) -> list[Candidate]:
        """Positives, then as many negatives, weighted, each from a sentence not yet used."""
        pool, trusting = miner.pool, self.selection == "source"
        used = {candidate.sentence for candidate in earlier}
        seeds, matches, new = miner.seeds, miner.matches, []
        if self.selection == "self_training":
            seeds = seeds_of(pool.documents(earlier)) | seeds
            matches = match_seeds(pool, seeds, self.max_gap)
            new = [mentions[0] for mentions in miner.new_pairs(model)]
        if not trusting:
            matches = _believed(pool, matches, model)

        def take(candidates: list[Candidate], count: int) -> list[Candidate]:
            taken = one_a_sentence([c for c in candidates if c.sentence not in used])[:count]
            used.update(candidate.sentence for candidate in taken)
            return taken

        positives = take(matches, max(1, len(matches) // PARTS)) + take(new, NEW_PAIRS)
        generator = random.Random(f"{self.seed} {len(earlier)}")
        drawn = _draw(pool, 10 * len(positives), self.max_gap, generator)
        others = without_seeds(pool, drawn, seeds)
        negatives = take(others if trusting else _believed(pool, others, model), len(positives))
        weight = 1.0 if trusting else self.added_weight
        return [Candidate(i, replace(r, weight=weight)) for i, r in positives + negatives]


def _believed(pool: Pool, candidates: list[Candidate], model: Predictor) -> list[Candidate]:
    """Those to which the model gives their own label and direction, surest first if related."""
    agreed = [
        verdict
        for claim, verdict in zip(candidates, pool.classify(candidates, model), strict=True)
        if replace(verdict.relation, score=None) == claim.relation
    ]
    return sorted(agreed, key=lambda c: -(c.relation.score or 0) * is_related(c.relation))


def _draw(pool: Pool, count: int, max_gap: int, generator: random.Random) -> list[Candidate]:
    """A pair from each of some sentences, at random. Hardly any is related, so all are Other."""
    indices = generator.sample(range(len(pool.sentences)), min(count, len(pool.sentences)))
    return [
        Candidate(index, replace(generator.choice(pairs), label=OTHER))
        for index in indices
        if (pairs := list(candidate_pairs(pool.sentences[index], max_gap)))
    ]
