"""A sentence's words, and its spans', as their author wrote them."""

from itertools import accumulate, pairwise

from eventjax.document import Sentence, Span
from eventjax.scoring.projection import characters


class Words:
    """A sentence in its document's text, or else its tokens with a space between them."""

    def __init__(self, sentence: Sentence, text: str | None) -> None:
        self.sentence = sentence
        if text is not None and sentence.offsets is not None:
            self.text, self.offsets = text, sentence.offsets
        else:
            starts = accumulate((len(token) + 1 for token in sentence.tokens), initial=0)
            self.text = " ".join(sentence.tokens)
            self.offsets = [(start, following - 1) for start, following in pairwise(starts)]
        self.in_document = self.offsets is sentence.offsets
        self.start = min(start for start, _ in self.offsets)
        self.end = max(end for _, end in self.offsets)

    def bounds(self, span: Span) -> tuple[int, int]:
        """The span's characters in `text`."""
        if self.in_document:
            start, end = characters(span, self.sentence)
            return max(start, self.start), min(end, self.end)
        return self.offsets[span.start][0], self.offsets[span.end - 1][1]

    def quote(self, span: Span, limit: int | None = None) -> str:
        """A span of more than `limit` characters loses its middle."""
        start, end = self.bounds(span)
        if limit is None or end - start <= limit:
            return self.text[start:end]
        return f"{self.text[start : start + limit // 2]}…{self.text[end - limit // 2 + 1 : end]}"
