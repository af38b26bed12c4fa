"""Event triggers."""

import bisect
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

from eventjax.document import Sentence, Span
from eventjax.tasks.spans import Spans
from eventjax.tasks.task import Example


@dataclass(frozen=True, kw_only=True)
class Triggers(Spans):
    drop_punctuation: bool = False

    layer = "triggers"

    def examples(self, sentence: Sentence) -> list[Example]:
        if not self.drop_punctuation:
            return super().examples(sentence)
        kept = self.shown(sentence)

        def moved(spans: list[Span] | None) -> list[Span] | None:
            bounds = [[bisect.bisect_left(kept, i) for i in (s.start, s.end)] for s in spans or ()]
            found = zip(bounds, spans or (), strict=True)
            return spans and [Span(start, end, s.label) for (start, end), s in found if start < end]

        seen = Sentence(
            [sentence.tokens[index] for index in kept], entities=moved(sentence.entities)
        )
        return [Example(seen, moved(sentence.triggers) or [])]

    def annotate(self, sentence: Sentence, predictions: list[list[Span]]) -> Sentence:
        (spans,) = predictions
        if spans and self.drop_punctuation:
            kept = self.shown(sentence)
            spans = [replace(s, start=kept[s.start], end=kept[s.end - 1] + 1) for s in spans]
        return super().annotate(sentence, [spans])

    def shown(self, sentence: Sentence) -> Sequence[int]:
        """The tokens that the network sees."""
        return [
            index
            for index, token in enumerate(sentence.tokens)
            if not self.drop_punctuation or any(unicodedata.category(c)[0] != "P" for c in token)
        ]
