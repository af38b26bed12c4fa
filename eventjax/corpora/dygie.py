"""DyGIE++: a document a line. Offsets count the document's tokens, and ends are inclusive.

EEQA and PHEE have a sentence a line, which begins at the document's token `s_start`.
"""

from collections import Counter
from itertools import accumulate, chain
from typing import Any

from eventjax.corpora import records
from eventjax.corpora.events import add_frames
from eventjax.corpora.records import InvalidRecord, Record, each, items, show
from eventjax.corpora.source import Source
from eventjax.document import Document, Sentence, Span
from eventjax.text.division import divide

FIELDS = {"sentences", "events", "ner", "sentence_start", "_sentence_start"}
SENTENCE_FIELDS = {"sentence", "s_start", "event", "ner"}

streams = records.is_record_a_line


def recognises(source: Source) -> bool:
    keys = records.first_keys(source)
    return "doc_key" in keys or keys >= {"sentence", "s_start"}


def read(source: Source) -> list[Document]:
    by_sentence = "s_start" in records.first_keys(source)
    parse, fields = (_sentence, SENTENCE_FIELDS) if by_sentence else (_document, FIELDS)
    return records.read_documents(source, lambda r: parse(r, source.unread.arguments), fields)


def _document(record: Record, fates: Counter[str]) -> Document:
    def listed(key: str) -> list[list[Any]] | None:
        if record.get(key) is None:
            return None
        return [item for own in items(record, key, list) for item in each(own, list, f'"{key}"')]

    words = [each(own, str, "a sentence") for own in items(record, "sentences", list)]
    sentences = _annotated(words, listed("events"), listed("ner"), 0, fates)
    return Document(records.identifier(record, "doc_key") or "", sentences)


def _sentence(record: Record, fates: Counter[str]) -> Document:
    events, entities = (
        None if record.get(key) is None else items(record, key, list) for key in ("event", "ner")
    )
    words, start = items(record, "sentence", str), records.field(record, "s_start", int)
    sentences = _annotated([words], events, entities, start, fates)
    return Document(records.identifier(record, "id") or "", sentences)


def _annotated(
    words: list[list[str]],
    events: list[list[Any]] | None,
    entities: list[list[Any]] | None,
    start: int,
    fates: Counter[str],
) -> list[Sentence]:
    """Sentences whose first token the annotations count as `start`."""
    tokens, ends = list(chain.from_iterable(words)), list(accumulate(map(len, words)))

    def spans(listed: list[Any]) -> list[Span]:
        return [_span(item, start, len(tokens)) for item in listed]

    triggers = None if events is None else spans(events)
    sentences = divide(tokens, ends, triggers, None if entities is None else spans(entities))
    # A bare trigger, which is in no event's list, says nothing of arguments.
    if events is not None and all(type(event[0]) is list for event in events):
        arguments = (spans(event[1:]) for event in events)
        add_frames(sentences, zip(triggers or [], arguments, strict=True), fates)
    return sentences


def _span(item: Any, start: int, length: int) -> Span:
    match item:
        case [list(trigger), *_]:  # an event: its trigger, then its arguments
            return _span(trigger, start, length)
        case [int(token), str(label)] if label:
            return records.token_span(token - start, token - start + 1, label, length)
        case [int(first), int(last), str(label)] if label:
            return records.token_span(first - start, last - start + 1, label, length)
    raise InvalidRecord(f"{show(item)} is no span. Write [token, type] or [first, last, type].")
