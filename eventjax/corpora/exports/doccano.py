"""doccano's JSONL: sequence labelling with or without relations, classification, and intents."""

from typing import Any

from eventjax.corpora import records
from eventjax.corpora.exports.markup import Markup, documents, from_utf16, mention
from eventjax.corpora.placement import Link
from eventjax.corpora.records import InvalidRecord, Record, field, show
from eventjax.corpora.source import Source
from eventjax.document import Document
from eventjax.text.standoff import Mention

ANNOTATIONS = ("label", "labels", "entities", "cats")  # each holds spans or classes


def recognises(source: Source) -> bool:
    return any(map(_is_telling, records.first_records(source)))


def read(source: Source) -> list[Document]:
    fields = {"data", "relations", *ANNOTATIONS}
    marked = list(records.parse_records(source, _markup, fields))
    # An empty "label" does not tell whether the project has spans or classes.
    has_spans, has_classes = any(m.spans for _, m in marked), any(m.labels for _, m in marked)
    for _, markup in marked:
        markup.spans = markup.spans if has_spans or markup.links is not None else None
        markup.labels = markup.labels if has_classes else None
    return documents(source, marked)


def _is_telling(record: Record) -> bool:
    if (
        "sentences" in record
        or "tokens" in record
        or type(record.get(_text_key(record))) is not str
    ):
        return False
    lists = [record[key] for key in ANNOTATIONS if type(record.get(key)) is list]
    firsts = [values[0] for values in lists if values]
    has_spans = any(type(x) is list or (type(x) is dict and "start_offset" in x) for x in firsts)
    return has_spans or (bool(lists) and ("Comments" in record or "text" not in record))


def _text_key(record: Record) -> str:
    return "data" if "data" in record and "text" not in record else "text"  # early versions' name


def _markup(record: Record) -> Markup:
    text = field(record, _text_key(record), str)
    markup = Markup(records.identifier(record, "id") or "", text)
    keys = [key for key in ANNOTATIONS if record.get(key) is not None]
    if keys:
        items = [item for key in keys for item in field(record, key, list)]
        markup.labels = [item for item in items if type(item) is str]
        spans = [item for item in items if type(item) is not str]
        markup.spans = _mentions(text, list(map(_triple, spans)))
        pairs = zip(spans, markup.spans, strict=True)
        by_id = {records.identifier(item, "id"): span for item, span in pairs if type(item) is dict}
        markup.links = records.layer(record, "relations", lambda item: _link(item, by_id))
    return markup


def _triple(item: Any) -> Mention:
    match item:
        case dict():
            start, end = field(item, "start_offset", int), field(item, "end_offset", int)
            return start, end, records.label(item, "label")
        case [int(start), int(end), str(label)] if label:
            return start, end, label
    raise InvalidRecord(f'{show(item)} is not a span. Write it like [0, 4, "Fire"].')


def _mentions(text: str, spans: list[Mention]) -> list[Mention]:
    """doccano's editor counts UTF-16 units, but spans that a program imported count characters.

    After an emoji the two differ, and the count that fits the words' edges better is taken.
    """
    convert = from_utf16(text)
    converted = [(convert(start), convert(end), label) for start, end, label in spans]
    best = max(converted, spans, key=lambda option: sum(_fit(text, *span[:2]) for span in option))
    return [mention(text, *span) for span in best]


def _fit(text: str, start: int, end: int) -> int:
    """How many of a span's two ends are those of a word."""
    if not 0 <= start < end <= len(text):
        return -2
    edges = (text[start], text[max(start - 1, 0) : start]), (text[end - 1], text[end : end + 1])
    return sum(not inner.isspace() and not outer.isalnum() for inner, outer in edges)


def _link(item: Record, spans: dict[str | None, Mention]) -> Link:
    ends = [records.identifier(item, key) for key in ("from_id", "to_id")]
    if any(end is None or end not in spans for end in ends):
        remedy = 'Give "from_id" and "to_id" the ids of two of its "entities", or remove it.'
        raise InvalidRecord(f"the relation {show(item)} links a span that is missing. {remedy}")
    return spans[ends[0]], spans[ends[1]], records.optional(item, "type", str) or ""
