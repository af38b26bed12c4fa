"""A text a record in JSON, and the labels of a text a row, be it JSON or CSV."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from eventjax.corpora import records
from eventjax.corpora.headers import TEXTS, letters
from eventjax.corpora.records import InvalidRecord, Record, show
from eventjax.corpora.source import Source
from eventjax.document import Document, Sentence
from eventjax.errors import suggest
from eventjax.text.standoff import from_text

# The names of a column of labels, the likeliest first.
LABELS = ("label", "labels", "cats", "class", "classes", "category", "categories", "target")
PLURALS = ("labels", "cats", "classes", "categories", "tags", "topics")
SENTENCE_SHARE = 0.8  # of rows that are one sentence, in a file of sentences
MAX_ROW_TOKENS = 250  # of a row that such a file keeps whole
_TRUTHS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}

streams = records.is_record_a_line


def recognises(source: Source) -> bool:
    """A `text` alone, or with a list of names as `labels`, is our own JSONL."""
    rows = records.first_records(source)
    if not rows or any("sentences" in row for row in rows) or not (key := text_key(rows[0])):
        return False
    if key != "text" or source.label_column:
        return True
    keys = label_keys(rows, None)
    return keys not in ([], ["labels"]) or not all(_are_names(row.get("labels")) for row in rows)


def read(source: Source) -> list[Document]:
    try:
        keys = label_keys(records.first_records(source), source.label_column)
    except InvalidRecord as error:
        raise source.error(1, str(error)) from None

    def document(record: Record) -> Document:
        key = text_key(record) or "text"
        source.unread.fields(record, {key, *keys})
        name = records.identifier(record, "id", "idx", "doc_id") or ""
        labels = labels_of(record, keys)
        return replace(from_text(records.field(record, key, str), name), labels=labels)

    return as_rows(source, records.read_documents(source, document, None))


def text_key(record: Record) -> str | None:
    if type(record.get("text")) is str:
        return "text"
    keys = {letters(key): key for key, value in record.items() if type(value) is str}
    return next((keys[name] for name in TEXTS if name in keys), None)


def label_keys(rows: Sequence[Record], chosen: str | None) -> list[str]:
    """The fields that hold the labels: those chosen, parted by commas, or else the likeliest."""
    keys = {key.lower(): key for key in dict.fromkeys(key for row in rows for key in row)}
    if chosen and rows:
        names = [chosen] if chosen.lower() in keys else [n.strip() for n in chosen.split(",")]
        for name in names:
            if name.lower() not in keys:
                remedy = suggest(name, list(keys.values()))
                raise InvalidRecord(f"there is no column {name!r} for the labels. {remedy}")
        return [keys[name.lower()] for name in names]
    if any(" " in str(row.get(keys.get("target", ""))) for row in rows):
        del keys["target"]  # a translation or a summary
    present = [keys[name] for name in LABELS if name in keys]
    filled = [key for key in present if any(row.get(key) not in (None, "") for row in rows)]
    return (filled or [key for key in present if key.lower() not in PLURALS])[:1]


def labels_of(row: Record, keys: Sequence[str]) -> list[str] | None:
    """None for a row that is not labelled. Several keys are a class each, marked 1 or 0."""
    if len(keys) != 1:
        return _marked({key: row.get(key) for key in keys})
    value = row.get(keys[0])
    if type(value) is dict:
        return _marked(value)
    if type(value) is str and keys[0].lower() in PLURALS:
        value = re.split("[|;,]", value)
    elif type(value) is str and value:
        value = re.split("[|;]", value)
    if _is_missing(value):
        return None
    names = map(_name, value if type(value) is list else [value])
    return list(dict.fromkeys(filter(None, names)))


def as_rows(source: Source, documents: list[Document]) -> list[Document]:
    """Where most labelled rows are a sentence, the rest are too, whatever stops they hold."""
    for document in (d for d in documents if not d.sentences):  # such as a spreadsheet's total
        source.unread.count("labels of rows that have no text", bool(document.labels))
        document.labels = None
    sizes = [len(document.sentences) for document in documents if document.labels is not None]
    if not sizes or sizes.count(1) < SENTENCE_SHARE * len(sizes):
        return documents
    for document in (d for d in documents if len(d.sentences) > 1 and "\n" not in (d.text or "")):
        tokens = [token for sentence in document.sentences for token in sentence.tokens]
        if len(tokens) <= MAX_ROW_TOKENS:
            offsets = [pair for sentence in document.sentences for pair in sentence.offsets or ()]
            document.sentences = [Sentence(tokens, offsets)]
    return documents


def _are_names(value: Any) -> bool:
    return value is None or (type(value) is list and all(type(item) is str for item in value))


def _is_missing(value: Any) -> bool:
    return value is None or value == "" or (type(value) is float and math.isnan(value))


def _name(value: Any) -> str:
    if type(value) is str:
        return re.sub(r"^(-?\d+)\.0+$", r"\1", value.strip())  # pandas writes 1 as 1.0
    if type(value) in (int, bool):
        return str(value)
    remedy = "Give a name or a whole number. For doccano's spans, pass --format doccano."
    raise InvalidRecord(f"{show(value)} is not a label. {remedy}")


def _marked(classes: Record) -> list[str] | None:
    """The classes marked 1, true or yes, or with a probability of a half or more."""
    if all(map(_is_missing, classes.values())):
        return None
    return [name for name, mark in classes.items() if not _is_missing(mark) and _is_on(name, mark)]


def _is_on(name: str, mark: Any) -> bool:
    if type(mark) is float and 0 <= mark <= 1:
        return mark >= 0.5
    if (truth := _TRUTHS.get(str(mark).lower().removesuffix(".0"))) is None:
        raise InvalidRecord(f"the class {show(name)} is marked {show(mark)}. Mark it 1 or 0.")
    return truth
