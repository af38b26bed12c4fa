"""Cues: words that stand between related pairs, such as "caused", learned from the training data.

A Wikipedia sentence has some 21 candidate pairs, too many to classify. So a model sees only the
sentences with the strongest cues, and in each only the pairs that have its cue between them.
"""

import heapq
from collections import Counter
from collections.abc import Iterable

from eventjax.document import Document, Relation, sentences_of
from eventjax.recipes.bootstrapping.pool import Candidate, Pool
from eventjax.recipes.bootstrapping.seeds import related
from eventjax.text.candidates import candidate_pairs

MAX_SENTENCES = 2500
SMOOTHING = 3  # a word that was met once is weak evidence


def learn_cues(train: list[Document]) -> dict[str, float]:
    """Each cue's strength: the share of its sentences in which it links a related pair."""
    sentences = sentences_of(train)
    anywhere = Counter(word for s in sentences for word in set(map(str.lower, s.tokens)))

    def shares(words: Iterable[str]) -> dict[str, float]:
        return {word: n / (anywhere[word] + SMOOTHING) for word, n in Counter(words).items()}

    gaps = [gap for tokens, relation in related(train) if (gap := _between(tokens, relation))]
    rough = shares(word for gap in gaps for word in set(gap))
    # Only a gap's best word is credited: in "caused by a bacterial", the last has no part.
    return shares(max(gap, key=rough.__getitem__) for gap in gaps)


def _between(tokens: list[str], relation: Relation) -> list[str]:
    head, tail = relation.head, relation.tail
    return [word.lower() for word in tokens[min(head.end, tail.end) : max(head.start, tail.start)]]


def cued_pairs(
    pool: Pool, cues: dict[str, float], max_gap: int, limit: int = MAX_SENTENCES
) -> list[Candidate]:
    """The pairs around the strongest cue of at most `limit` sentences, in the pool's order."""

    def strengths(index: int) -> list[float]:
        return [cues.get(token.lower(), 0.0) for token in pool.sentences[index]]

    def around_cue(index: int) -> list[Candidate]:
        found = strengths(index)
        cue = found.index(max(found))
        pairs = candidate_pairs(pool.sentences[index], max_gap)
        return [Candidate(index, r) for r in pairs if r.head.start < cue < r.tail.start]

    strongest = [max(strengths(index), default=0.0) for index in range(len(pool.sentences))]
    chosen = heapq.nlargest(limit, range(len(strongest)), key=strongest.__getitem__)
    return [pair for index in sorted(chosen) if strongest[index] for pair in around_cue(index)]
