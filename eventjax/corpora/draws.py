"""Seeded draws of a share of a corpus's sentences: a missing dev set, and `train_share`.

Each first tries a plain sample, which stored runs depend on, and keeps it unless it is unsound.
"""

import math
import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from eventjax.corpora.copies import group_copies
from eventjax.document import Document, Sentence, count_sentences, sentences_of

DEV_SHARE = 0.1
STRAY_COPIES = 0.03  # of dev's sentences: public corpora repeat a few of their own


def draw_dev(documents: list[Document], seed: int) -> tuple[list[Document], list[Document]]:
    """Train and dev, with copies of a text on one side."""
    documents = [document for document in documents if document.sentences]
    passages = _sentences(documents) if len(documents) == 1 else _wholes(documents)
    drawn = set(random.Random(seed).sample(range(len(passages)), max(1, len(passages) // 10)))
    parted = (group for group in group_copies(passages) if not drawn.issuperset(group))
    leaked = _size(passages, {index for group in parted for index in group} & drawn)
    places = _places(passages, drawn)
    if leaked > STRAY_COPIES * len(places) or not _is_about(len(places), DEV_SHARE, documents):
        places = _draw_groups(documents, DEV_SHARE, seed) or places
    return _divide(documents, places, "-dev")


def draw_share(documents: list[Document], share: float, seed: int) -> list[Document]:
    """About that share of the sentences."""
    drawn = random.Random(seed).sample(range(len(documents)), math.ceil(share * len(documents)))
    kept = [documents[index] for index in sorted(drawn)]
    if _is_about(count_sentences(kept), share, documents):
        return kept
    places = _draw_groups(documents, share, seed)
    return _divide(documents, places, "")[1] if places else kept


def _draw_groups(documents: list[Document], share: float, seed: int) -> set[int]:
    """The places of the sentences drawn: of whole documents, unless most text is in long ones."""
    total = count_sentences(documents)
    wanted = max(round(share * total), 1)
    for passages in _wholes(documents), _sentences(documents):
        groups = [(_size(passages, set(group)), group) for group in group_copies(passages)]
        random.Random(seed).shuffle(groups)
        drawn, size = set(), 0
        for more, group in groups:
            if more < total and abs(size + more - wanted) < abs(size - wanted):
                drawn.update(group)
                size += more
        if not size and len(groups) > 1:  # a tiny corpus, in which every group is too large
            drawn = set(min(groups)[1])
        in_long = sum(more for more, _ in groups if more >= 2 * wanted)
        if size and 2 * in_long < total and _is_about(size, share, documents):
            break
    return _places(passages, drawn)


def _is_about(sentences: int, share: float, documents: list[Document]) -> bool:
    """Whether neither side of a draw is off by more than half, or by a whole sentence."""
    total = count_sentences(documents)
    error = abs(sentences - share * total)
    return error < 1 or error <= min(share, 1 - share) * total / 2


def _wholes(documents: list[Document]) -> list[list[Sentence]]:
    return [document.sentences for document in documents]


def _sentences(documents: list[Document]) -> list[list[Sentence]]:
    return [[sentence] for sentence in sentences_of(documents)]


def _size(passages: Sequence[list[Sentence]], chosen: set[int]) -> int:
    return sum(len(passages[index]) for index in chosen)


def _places(passages: Sequence[list[Sentence]], chosen: set[int]) -> set[int]:
    """The chosen passages' sentences, counted through all the passages."""
    owners = (index for index, passage in enumerate(passages) for _ in passage)
    return {place for place, owner in enumerate(owners) if owner in chosen}


def _divide(
    documents: list[Document], places: set[int], suffix: str
) -> tuple[list[Document], list[Document]]:
    """The rest, and the sentences at `places`. The drawn part of a cut document gets `suffix`."""
    rest, drawn, counter = [], [], count()
    for document in documents:
        left: list[Sentence] = []
        taken: list[Sentence] = []
        for sentence in document.sentences:
            (taken if next(counter) in places else left).append(sentence)
        if left:
            rest.append(replace(document, sentences=left))
        if taken:
            name = f"{document.id}{suffix}" if left else document.id
            drawn.append(replace(document, id=name, sentences=taken))
    return rest, drawn
