"""Moves annotations to another tokenisation of the same text, keeping their characters."""

from bisect import bisect_left, bisect_right
from dataclasses import replace

from eventjax.document import Document, Sentence, Span


def characters(span: Span, sentence: Sentence) -> tuple[int, int]:
    """The characters that were annotated, or else those of the span's tokens."""
    assert sentence.offsets is not None
    return span.chars or (sentence.offsets[span.start][0], sentence.offsets[span.end - 1][1])


def project(source: Document, target: Document) -> Document:
    """The annotations of `source` on the sentences and tokens of `target`."""
    if [s.offsets for s in source.sentences] == [s.offsets for s in target.sentences]:
        return source
    sentences = [
        Sentence(s.tokens, s.offsets, triggers=[], entities=[], frames=[], relations=[])
        for s in target.sentences
        if s.offsets
    ]
    if not sentences:
        return source
    ends = [s.offsets[-1][1] for s in target.sentences if s.offsets]

    def home(span: Span, old: Sentence) -> Sentence:
        return sentences[min(bisect_right(ends, characters(span, old)[0]), len(ends) - 1)]

    for old in source.sentences:
        places: dict[int | None, tuple[Sentence, int]] = {}  # of the triggers
        for layer in ("triggers", "entities"):
            for index, span in enumerate(getattr(old, layer) or ()):
                new = home(span, old)
                if layer == "triggers":
                    places[index] = new, len(new.triggers or ())
                getattr(new, layer).append(_moved(span, old, new))
        for frame in old.frames or ():
            predicate = Span(frame.predicate, frame.predicate + 1)
            new, trigger = places.get(frame.trigger) or (home(predicate, old), None)
            start = _moved(predicate, old, new).start
            if trigger is not None and new.triggers:  # it may begin inside the old token
                start = max(start, new.triggers[trigger].start)
            arguments = [_moved(argument, old, new) for argument in frame.arguments]
            assert new.frames is not None
            new.frames.append(replace(frame, predicate=start, arguments=arguments, trigger=trigger))
        for relation in old.relations or ():
            new = home(relation.head, old)
            head, tail = _moved(relation.head, old, new), _moved(relation.tail, old, new)
            assert new.relations is not None
            new.relations.append(replace(relation, head=head, tail=tail))
    return replace(source, sentences=sentences)


def _moved(span: Span, old: Sentence, new: Sentence) -> Span:
    """The tokens are clipped to the new sentence; `chars` are not, and decide any match."""
    assert new.offsets is not None
    chars = characters(span, old)
    start = bisect_right(new.offsets, chars[0], key=lambda token: token[1])
    start = min(start, len(new.offsets) - 1)
    end = bisect_left(new.offsets, chars[1], key=lambda token: token[0])
    return replace(span, start=start, end=max(end, start + 1), chars=chars)
