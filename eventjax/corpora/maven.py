"""MAVEN and MAVEN-ERE: a document a line, whose events list mentions by sentence and tokens."""

from eventjax.corpora import records
from eventjax.corpora.records import InvalidRecord, Record, field, items
from eventjax.corpora.source import Source
from eventjax.corpora.unread import Unread
from eventjax.document import Document, Sentence, Span

# Candidates and negative triggers are words that are not known to be triggers.
FIELDS = {"content", "tokens", "sentences", "events", "candidates", "negative_triggers"}
EVENT_FIELDS = {"type", "mention"}

streams = records.is_record_a_line


def recognises(source: Source) -> bool:
    keys = records.first_keys(source)
    is_ere = keys >= {"tokens", "TIMEX"}
    return is_ere or ("content" in keys and not keys.isdisjoint({"events", "candidates"}))


def read(source: Source) -> list[Document]:
    return records.read_documents(source, lambda record: _document(record, source.unread), FIELDS)


def _document(record: Record, unread: Unread) -> Document:
    if "content" in record or "tokens" not in record:
        words = [items(part, "tokens", str) for part in items(record, "content", dict)]
    else:  # MAVEN-ERE
        words = [records.each(own, str, "a sentence") for own in items(record, "tokens", list)]
    sentences = [Sentence(tokens) for tokens in words]
    if record.get("events") is not None:  # the test set withholds them
        for sentence, triggers in zip(sentences, _triggers(record, sentences), strict=True):
            sentence.triggers = triggers
        for event in record["events"]:
            unread.fields(event, EVENT_FIELDS)
    return Document(records.identifier(record, "id") or "", sentences)


def _triggers(record: Record, sentences: list[Sentence]) -> list[list[Span]]:
    triggers: list[list[Span]] = [[] for _ in sentences]
    for event in items(record, "events", dict):
        label = records.label(event, "type")
        for mention in items(event, "mention", dict):
            index = field(mention, "sent_id", int)
            if not 0 <= index < len(sentences):
                problem = f'"sent_id" is {index}, but there are {len(sentences)} sentences.'
                raise InvalidRecord(f"{problem} Count them from 0.")
            length = len(sentences[index].tokens)
            start, end = records.interval(field(mention, "offset", list), length, '"offset"')
            triggers[index].append(records.token_span(start, end, label, length))
    return triggers
