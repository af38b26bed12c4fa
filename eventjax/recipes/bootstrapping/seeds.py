"""Seeds: the pairs of words that the training data relates, and where the pool repeats them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from eventjax.document import Document, Relation, Span, sentences_of
from eventjax.recipes.bootstrapping.pool import Candidate, Pool
from eventjax.tasks.ends import is_related as is_related

Phrase = tuple[str, ...]  # in lower case
Words = tuple[Phrase, Phrase]  # a head and a tail: in Cause-Effect, the cause and the effect
Seeds = dict[Words, str]  # each with its label


def related(documents: list[Document]) -> Iterator[tuple[list[str], Relation]]:
    """Each related pair, after its sentence."""
    for sentence in sentences_of(documents):
        yield from ((sentence.tokens, r) for r in sentence.relations or () if is_related(r))


def words_of(tokens: list[str], relation: Relation) -> Words:
    head, tail = (tokens[span.start : span.end] for span in (relation.head, relation.tail))
    return tuple(map(str.lower, head)), tuple(map(str.lower, tail))


def without_seeds(pool: Pool, candidates: Iterable[Candidate], seeds: Seeds) -> list[Candidate]:
    """The candidates whose words are no seed, in either direction."""
    worded = ((c, words_of(pool.sentences[c.sentence], c.relation)) for c in candidates)
    return [c for c, words in worded if words not in seeds and words[::-1] not in seeds]


def seeds_of(documents: list[Document]) -> Seeds:
    return {words_of(tokens, relation): relation.label for tokens, relation in related(documents)}


def match_seeds(pool: Pool, seeds: Seeds, max_gap: int) -> list[Candidate]:
    """Where a seed's phrases stand at most `max_gap` tokens apart, with its label and direction.

    Each token is looked up once, so the time is linear in the text, however many seeds there are.
    """
    lengths: dict[str, set[int]] = defaultdict(set)  # of the phrases that begin with a word
    for phrase in (phrase for words in seeds for phrase in words):
        lengths[phrase[0]].add(len(phrase))

    def matches(tokens: list[str]) -> Iterator[Relation]:
        words = tuple(map(str.lower, tokens))
        starting = {
            start: [
                Span(start, start + n) for n in sorted(lengths[word]) if start + n <= len(words)
            ]
            for start, word in enumerate(words)
            if word in lengths
        }
        for first in (span for spans in starting.values() for span in spans):
            near = range(first.end, first.end + max_gap)
            for second in (span for start in near for span in starting.get(start, ())):
                one, other = words[first.start : first.end], words[second.start : second.end]
                if label := seeds.get((one, other)):
                    yield Relation(first, second, label)
                elif label := seeds.get((other, one)):
                    yield Relation(second, first, label)

    return [Candidate(i, r) for i, tokens in enumerate(pool.sentences) for r in matches(tokens)]
