"""Checks documents that a program built, as the readers check those of a file."""

from collections.abc import Iterable, Iterator
from numbers import Integral
from typing import Any

from eventjax.document import Document, Frame, Relation, Sentence, Span, check_lengths
from eventjax.errors import UserError

_KINDS = {"triggers": Span, "entities": Span, "frames": Frame, "relations": Relation}


def checked_documents(items: object, name: str) -> list[Document]:
    if isinstance(items, str | bytes) or not isinstance(items, Iterable):
        raise UserError(f"{name} is {_shown(items)}. Give a list of Documents.")
    documents = list(items)
    for number, document in enumerate(documents):
        if not isinstance(document, Document):
            raise UserError(f"{name}[{number}] is {_shown(document)}. Give a Document.")
        if problem := next(_document_problems(document), None):
            raise UserError(f"{name}[{number}], document {_shown(document.id)}: {problem}")
        check_lengths(document, name)
    return documents


def _document_problems(document: Document) -> Iterator[str]:
    """Lazy, as each check relies on those before it."""
    for field in "labels", "predicted":
        if getattr(document, field) is not None:
            yield from _list_problems(getattr(document, field), str, field)
    yield from _list_problems(document.sentences, Sentence, "sentences")
    for number, sentence in enumerate(document.sentences, 1):
        yield from (f"in sentence {number}, {problem}" for problem in _sentence_problems(sentence))


def _sentence_problems(sentence: Sentence) -> Iterator[str]:
    yield from _list_problems(sentence.tokens, str, "tokens")
    length = len(sentence.tokens)
    if sentence.offsets is not None and len(sentence.offsets) != length:
        yield f"{length} tokens have {len(sentence.offsets)} offsets. Give each token one pair."
    for layer, kind in _KINDS.items():
        if getattr(sentence, layer) is not None:
            yield from _list_problems(getattr(sentence, layer), kind, layer)
    labelled = [*(sentence.triggers or ()), *(sentence.entities or ())]
    for frame in sentence.frames or ():
        if not (isinstance(frame.predicate, Integral) and 0 <= frame.predicate < length):
            place = _shown(frame.predicate)
            yield f"predicate {place} lies outside the {length} tokens. Count tokens from 0."
        if frame.trigger is not None and frame.trigger not in range(len(sentence.triggers or ())):
            yield f"a frame's trigger is {_shown(frame.trigger)}. Give an index into triggers."
        yield from _list_problems(frame.arguments, Span, "arguments")
        labelled += frame.arguments
    relations = sentence.relations or ()
    ends = [end for relation in relations for end in (relation.head, relation.tail)]
    yield from _list_problems(ends, Span, "the heads and tails")
    yield from _list_problems([relation.label for relation in relations], str, "the labels")
    for span in labelled + ends:
        whole = isinstance(span.start, Integral) and isinstance(span.end, Integral)
        if not (whole and 0 <= span.start < span.end <= length):
            yield (
                f"the span [{_shown(span.start)}, {_shown(span.end)}) is empty or lies outside the "
                f"{length} tokens. Count tokens from 0 in each sentence, and end after the last."
            )
    for span in labelled:
        if not (isinstance(span.label, str) and span.label):
            yield f"the span at {span.start} has the label {_shown(span.label)}. Give it a name."
        if not isinstance(span.attributes, dict | None):
            yield f"the span at {span.start} has attributes {_shown(span.attributes)}. Give a dict."


def _list_problems(items: Any, kind: type, name: str) -> Iterator[str]:
    remedy = f"Give a list of {kind.__name__}."
    if not isinstance(items, list | tuple):
        yield f"{name} is {_shown(items)}. {remedy}"
    yield from (f"{name} hold {_shown(x)}. {remedy}" for x in items if not isinstance(x, kind))


def _shown(value: object) -> str:
    return repr(value).partition("\n")[0][:60]
