"""Finds the same text in two places, however it is tokenised or grouped into documents."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from eventjax.document import SENTENCE_LAYERS, Document, Sentence, Span, sentences_of


def text_of(sentence: Sentence) -> str:
    """The sentence without spaces or letter case. Props that have no words give ""."""
    return "".join(sentence.tokens).replace(" ", "").casefold()


def texts_of(sentences: Iterable[Sentence]) -> set[str]:
    return set(map(text_of, sentences)) - {""}


def group_copies(passages: Sequence[Sequence[Sentence]]) -> list[list[int]]:
    """The passages' indices, with each passage that mostly repeats others in their group."""
    leaders = list(range(len(passages)))

    def leader(index: int) -> int:
        while leaders[index] != index:
            leaders[index] = leaders[leaders[index]]
            index = leaders[index]
        return index

    first_seen: dict[str, int] = {}
    # Longest first, so that an excerpt meets the passage that it was taken from.
    for index in sorted(range(len(passages)), key=lambda index: -len(passages[index])):
        sources = [first_seen.setdefault(text, index) for text in texts_of(passages[index])]
        if 2 * sources.count(index) < len(sources):
            for source in sources:
                leaders[leader(source)] = leader(index)
    groups = defaultdict(list)
    for index in range(len(passages)):
        groups[leader(index)].append(index)
    return list(groups.values())


def annotations(documents: list[Document]) -> dict[tuple[str, object], set[object]]:
    """For each layer and text, the ways in which it is annotated, less what formats may lose."""
    found: dict[tuple[str, object], set[object]] = defaultdict(set)
    for document in documents:
        if document.labels is not None:
            text = "".join(map(text_of, document.sentences))
            found["labels", text].add(frozenset(document.labels))
    for sentence in sentences_of(documents):
        for layer in SENTENCE_LAYERS:
            if getattr(sentence, layer) is not None:
                found[layer, tuple(sentence.tokens)].add(_essentials(sentence, layer))
    return found


def _essentials(sentence: Sentence, layer: str) -> frozenset[tuple]:
    def place(span: Span) -> tuple[int, int]:
        return span.start, span.end

    items = getattr(sentence, layer)
    if layer == "frames":
        roles = ((frame.predicate, role) for frame in items for role in frame.arguments)
        return frozenset((at, place(role), role.label) for at, role in roles if role.label != "V")
    if layer == "relations":
        return frozenset((place(link.head), place(link.tail), link.label) for link in items)
    return frozenset((place(span), span.label) for span in items)
