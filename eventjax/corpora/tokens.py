"""A sentence a line: `{"tokens": [...], "labels": [...]}`, with one tag a token."""

from eventjax.corpora import records
from eventjax.corpora.records import InvalidRecord, Record, items
from eventjax.corpora.source import Source
from eventjax.document import Document, Sentence
from eventjax.text.tags import TagError, to_spans

WORDS = ("tokens", "words")
TAGS = ("labels", "tags", "ner_tags")

streams = records.is_record_a_line


def recognises(source: Source) -> bool:
    keys = records.first_keys(source)
    return "sentences" not in keys and not keys.isdisjoint(WORDS)


def read(source: Source) -> list[Document]:
    fields = {*WORDS, *TAGS, source.label_column or "", "sentence"}
    rows = list(records.parse_records(source, lambda record: _row(record, source), fields))
    try:
        spans = to_spans([tags or [] for _, (_, _, tags) in rows])
    except TagError as error:
        raise source.error(rows[error.sentence][0], str(error)) from None
    return [
        Document(
            name or source.name_at(line),
            [Sentence(tokens, triggers=None if tags is None else triggers)],
        )
        for (line, (name, tokens, tags)), triggers in zip(rows, spans, strict=True)
    ]


def _row(record: Record, source: Source) -> tuple[str | None, list[str], list[str] | None]:
    name = records.identifier(record, "id", "idx")
    tokens = items(record, next((key for key in WORDS if key in record), WORDS[0]), str)
    key = source.label_column or _tag_field(record)
    if others := {other: record[other] for other in TAGS if other in record and other != key}:
        source.unread.fields(others, set())
    if key is None:
        return name, tokens, None
    if any(type(tag) is int for tag in records.field(record, key, list)):
        raise InvalidRecord(f'"{key}" holds numbers. Replace each with its tag, such as "B-FLOOD".')
    tags = items(record, key, str)
    if len(tags) != len(tokens):
        raise InvalidRecord(f"{len(tokens)} tokens have {len(tags)} tags. Give each token one.")
    return name, tokens, tags


def _tag_field(record: Record) -> str | None:
    if known := next((key for key in TAGS if record.get(key) is not None), None):
        return known
    # Tags under another name must not pass for a sentence that has none.
    for key, value in record.items():
        if key not in WORDS and type(value) is list:
            remedy = f'If "{key}" holds the tags, pass --label-column {key}; if not, remove it.'
            raise InvalidRecord(f'there is no field "labels". {remedy}')
    return None
