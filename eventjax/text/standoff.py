"""Makes a document of raw text and of annotations that point at its characters."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from operator import itemgetter

from eventjax.document import Document, Span
from eventjax.text.division import divide
from eventjax.text.invisible import VisibleText
from eventjax.text.sentences import sentence_starts
from eventjax.text.tokens import split

Mention = tuple[int, int, str]  # a half-open range of characters, and its label


def from_text(
    text: str,
    id: str,
    triggers: Iterable[Mention] | None = None,
    entities: Iterable[Mention] | None = None,
) -> Document:
    """Splits `text` into sentences of tokens, and attaches the layers that are given.

    The tokens never depend on the mentions, or a model would meet other tokens in use than in
    training. A mention inside a word covers that word and keeps its own `chars`, less any white
    space at its ends. Sentences merge where a mention crosses from one to the next.
    """
    seen = VisibleText(text)
    tokens, offsets = split(seen.text)
    ends = [*sentence_starts(seen.text, tokens, offsets), len(tokens)][1:]
    if len(seen.text) < len(text):
        offsets = seen.restore(offsets)
        tokens = [text[start:end] for start, end in offsets]

    def spans(mentions: Iterable[Mention] | None) -> list[Span] | None:
        return None if mentions is None else [cover(m, offsets) for m in sorted(mentions)]

    return Document(id, divide(tokens, ends, spans(triggers), spans(entities), offsets), text)


def cover(mention: Mention, offsets: list[tuple[int, int]]) -> Span:
    """The mention as a span of the tokens that have these offsets."""
    start, end, label = mention
    first = bisect_right(offsets, start, key=itemgetter(1))
    stop = bisect_left(offsets, end, key=itemgetter(0))
    if start >= end or first >= stop:
        raise ValueError(f"{label} at characters {start} to {end} covers no token")
    chars = max(start, offsets[first][0]), min(end, offsets[stop - 1][1])
    return Span(first, stop, label, chars=chars)
