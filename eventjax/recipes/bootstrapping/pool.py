"""The unlabelled sentences, and pairs of words in them."""

import logging
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from eventjax.corpora.splits import Splits
from eventjax.document import Document, Relation, Sentence, sentences_of
from eventjax.fingerprints import fingerprint
from eventjax.model.predictor import Predictor

log = logging.getLogger(__name__)

END = 40  # so many letters in common, at either end, make two sentences the same one
_NOT_LETTERS = re.compile(r"[\W_]+")


class Candidate(NamedTuple):
    sentence: int  # its index in the pool
    relation: Relation


@dataclass
class Pool:
    sentences: list[list[str]] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)  # the id of each sentence's document

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.sentences)

    @classmethod
    def of(cls, documents: Iterable[Document], labelled: Splits) -> Self:
        """Each sentence once, without its annotation, unless one of the splits holds it."""
        splits = labelled.train + labelled.dev + labelled.test
        known = {end for sentence in sentences_of(splits) for end in _ends(_letters(sentence))}
        pool, seen, overlap = cls(), set(), 0
        for source, sentence in ((d.id, s) for d in documents for s in d.sentences):
            letters = _letters(sentence)
            if not known.isdisjoint(_ends(letters)):
                overlap += 1
            elif letters not in seen:
                seen.add(letters)
                pool.sentences.append(list(map(sys.intern, sentence.tokens)))
                pool.sources.append(source)
        if overlap:
            log.info(f"{overlap:,} pool sentences are also in the labelled data and are left out.")
        return pool

    def documents(self, candidates: Iterable[Candidate]) -> list[Document]:
        """One for each candidate, with just its pair."""
        return [
            Document(self.sources[index], [Sentence(self.sentences[index], relations=[relation])])
            for index, relation in candidates
        ]

    def classify(self, candidates: Sequence[Candidate], model: Predictor) -> list[Candidate]:
        """The candidates with a model's label, direction and score."""
        labelled = model.predict(self.documents(candidates)) if candidates else []
        return [
            Candidate(candidate.sentence, relation)
            for candidate, document in zip(candidates, labelled, strict=True)
            for relation in document.sentences[0].relations or ()
        ]


def _letters(sentence: Sentence) -> str:
    """The same however the sentence was tokenised."""
    return _NOT_LETTERS.sub("", "".join(sentence.tokens)).casefold()


def _ends(letters: str) -> tuple[str, str]:
    """One of them survives if a sentence is cut in two, or joined to its neighbour."""
    return letters[:END], letters[-END:]
