"""OneIE, TextEE and GENEVA, a sentence a line, and WikiEvents, a document a line."""

from itertools import accumulate

from eventjax.corpora import records
from eventjax.corpora.events import add_frames
from eventjax.corpora.records import InvalidRecord, Record, field, items, label, layer
from eventjax.corpora.source import Source
from eventjax.corpora.unread import Unread
from eventjax.document import Document, Sentence, Span
from eventjax.text.division import divide
from eventjax.text.tags import UNTYPED

FIELDS = {
    *("tokens", "sentences", "event_mentions", "entity_mentions"),
    *("sentence", "sentence_starts", "pieces", "token_lens"),  # the words again
}
EVENT_FIELDS = {"event_type", "trigger", "arguments"}


def recognises(source: Source) -> bool:
    return not records.first_keys(source).isdisjoint({"event_mentions", "entity_mentions"})


def read(source: Source) -> list[Document]:
    documents: dict[str, Document] = {}
    parts = list(
        records.parse_records(source, lambda record: _record(record, source.unread), FIELDS)
    )
    for line, (name, sentences) in parts:
        name = name or source.name_at(line)
        documents.setdefault(name, Document(name, [])).sentences.extend(sentences)
    # A record with no events cannot show whether its file lists arguments. The others do.
    everything = [sentence for _, (_, sentences) in parts for sentence in sentences]
    if not any(sentence.frames for sentence in everything):
        for sentence in everything:
            sentence.frames = None
    return list(documents.values())


def _record(record: Record, unread: Unread) -> tuple[str | None, list[Sentence]]:
    tokens = items(record, "tokens", str)

    def span(place: Record, name: str) -> Span:
        start, end = field(place, "start", int), field(place, "end", int)
        return records.token_span(start, end, name, len(tokens))

    triggers = layer(
        record, "event_mentions", lambda e: span(field(e, "trigger", dict), label(e, "event_type"))
    )
    entities = layer(record, "entity_mentions", lambda e: span(e, _entity_type(e)))
    for event in record.get("event_mentions") or ():
        unread.fields(event, EVENT_FIELDS)
    by_id = {str(e["id"]): e for e in record.get("entity_mentions") or () if "id" in e}

    def argument(item: Record) -> Span | None:
        """TextEE gives an argument's own place too."""
        place = item if "start" in item else by_id.get(str(item.get("entity_id")))
        return span(place, label(item, "role")) if place else None

    ends = _sentence_ends(record, len(tokens)) if "sentences" in record else [len(tokens)]
    sentences = divide(tokens, ends, triggers, entities)
    arguments = layer(record, "event_mentions", lambda e: layer(e, "arguments", argument)) or []
    if triggers == [] or any(listed is not None for listed in arguments):
        events = zip(triggers or [], (listed or [] for listed in arguments), strict=True)
        add_frames(sentences, events, unread.arguments)
    return records.identifier(record, "doc_id"), sentences


def _entity_type(mention: Record) -> str:
    """GENEVA gives none."""
    return records.optional(mention, "entity_type", str) or UNTYPED


def _sentence_ends(record: Record, length: int) -> list[int]:
    """WikiEvents lists each sentence as [[[token, start, end], ...], text].

    Only the lengths are of use: those offsets do not index the record's text.
    """
    lengths = [
        len(records.checked(sentence[0] if sentence else None, list, "a sentence's first item"))
        for sentence in items(record, "sentences", list)
    ]
    if sum(lengths) != length:
        counts = f'"sentences" has {sum(lengths)} tokens but "tokens" has {length}'
        raise InvalidRecord(f"{counts}. Make them agree.")
    return list(accumulate(lengths))
