"""What the JSON formats share: records with their line numbers, and checked fields."""

import json
import re
from collections.abc import Callable, Iterator, Set
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any, TypeVar

from eventjax.corpora.source import HEAD_LINES, Source
from eventjax.document import Document, Span
from eventjax.errors import UserError
from eventjax.text.tags import shared_span

T = TypeVar("T")
Record = dict[str, Any]

# Skipping these between records reads JSONL, an array of records and indented JSON alike.
_BETWEEN = re.compile(r"[^\s,\[\]\ufeff]")
_OPENING = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_KINDS = {str: "a string", int: "a whole number", list: "a list", dict: "an object"}
# pandas writes 3 as 3.0.
_DECODER = json.JSONDecoder(parse_float=lambda s: int(x) if (x := float(s)).is_integer() else x)


class InvalidRecord(Exception):
    """What is wrong with a record; `parse_records` adds the file and the line."""


def is_json(source: Source) -> bool:
    if _OPENING.match(source.text):
        return True
    records = sum(bool(_OPENING.match(line)) for line in source.head if "{" in line)
    return 2 * records >= len(source.head) > 0


def is_record_a_line(source: Source) -> bool:
    """Whether any run of the file's lines can be read by itself."""
    return all(line.startswith("{") and line.rstrip().endswith("}") for line in source.head)


def first_record(source: Source) -> Record:
    """Empty if the file is not JSON."""
    return next(iter(first_records(source)), {})


def first_records(source: Source) -> list[Record]:
    """Those by which a format is recognised. Damage after the first is left for its reader."""
    if source.first_records is None:
        parsed = (record for _, record in _records(source)) if is_json(source) else iter(())
        source.first_records = list(islice(parsed, 1))
        with suppress(UserError):
            source.first_records.extend(islice(parsed, HEAD_LINES))
    return source.first_records


def first_keys(source: Source) -> set[str]:
    """The fields of the first record, which tell the JSON formats apart."""
    return set(first_record(source))


def parse_records(
    source: Source, parse: Callable[[Record], T], fields: Set[str] | None
) -> Iterator[tuple[int, T]]:
    """Each record's line, and what `parse` makes of its `fields`. Others are counted as unread.

    With no `fields`, `parse` does the counting.
    """
    for number, (line, record) in enumerate(_records(source), 1):
        try:
            if fields is not None:
                source.unread.fields(record, fields)
            parsed = parse(record)
        except (InvalidRecord, RecursionError, UserError) as error:
            raise _error(source, line, number, error) from None
        yield line, parsed


def read_documents(
    source: Source, parse: Callable[[Record], Document], fields: Set[str] | None
) -> list[Document]:
    """A document a record. One with an empty id is named after its line."""
    return named(source, list(parse_records(source, parse, fields)))


def named(source: Source, documents: list[tuple[int, Document]]) -> list[Document]:
    """Names those with no id after their lines, or after their order if they share a line."""
    lines = [line for line, _ in documents]
    places = lines if len(set(lines)) == len(lines) else range(1, len(lines) + 1)
    return [
        document if document.id else replace(document, id=source.name_at(place))
        for place, (_, document) in zip(places, documents, strict=True)
    ]


def field(record: Record, key: str, kind: type[T]) -> T:
    if type(value := record.get(key)) is kind:
        return value
    if key not in record:
        raise InvalidRecord(f'"{key}" is missing from {show(record)}. Add it, or rename its field.')
    return checked(value, kind, f'"{key}"')


def optional(record: Record, key: str, kind: type[T]) -> T | None:
    return None if record.get(key) is None else field(record, key, kind)


def items(record: Record, key: str, kind: type[T]) -> list[T]:
    """A field that is a list of one kind of thing."""
    return each(field(record, key, list), kind, f'"{key}"')


def label(record: Record, key: str) -> str:
    if name := field(record, key, str):
        return name
    raise InvalidRecord(f'"{key}" is empty in {show(record)}. Give it a name.')


def layer(record: Record, key: str, parse: Callable[[Record], T]) -> list[T] | None:
    """A list of annotations, or None if the record is not annotated with them."""
    return None if record.get(key) is None else [parse(item) for item in items(record, key, dict)]


def identifier(record: Record, *keys: str) -> str | None:
    """The first of these fields that is there; a number serves as well as a string."""
    for key in keys:
        if record.get(key) is not None:
            return str(record[key]) if type(record[key]) is int else field(record, key, str)
    return None


def checked(value: Any, kind: type[T], name: str) -> T:
    if type(value) is not kind:  # not isinstance, to which true is a number
        raise InvalidRecord(f"{name} is {show(value)}. Make it {_KINDS[kind]}.")
    return value


def each(values: list[Any], kind: type[T], name: str) -> list[T]:
    for value in values:
        if type(value) is not kind:
            checked(value, kind, f"an item of {name}")
    return values


def interval(value: Any, limit: int, name: str) -> tuple[int, int]:
    """A pair [start, end] within 0 to `limit`."""
    if type(value) is list and len(value) == 2:
        start, end = value
        if type(start) is type(end) is int and 0 <= start <= end <= limit:
            return start, end
    each(checked(value, list, name), int, name)
    raise InvalidRecord(f"{name} is {show(value)}. Make it [start, end] within 0 to {limit}.")


def token_span(start: int, end: int, label: str, length: int) -> Span:
    if not 0 <= start < end <= length:
        problem = f"the span {label[:80]} [{start}, {end}) is empty or lies outside"
        remedy = "Correct its offsets, which count tokens from 0."
        raise InvalidRecord(f"{problem} the {length} tokens. {remedy}")
    return shared_span(start, end, label)


def show(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 80 else f"{text[:77]}..."


def _records(source: Source) -> Iterator[tuple[int, Record]]:
    text, line, start, end, number = source.text, 1, 0, 0, 0
    while match := _BETWEEN.search(text, end):
        line += text.count("\n", start, match.start())
        start, number = match.start(), number + 1
        try:
            record, end = _DECODER.raw_decode(text, start)
            if _SURROGATE.search(text, start, end):  # half a pair could never be written again
                json.dumps(record, ensure_ascii=False).encode()
            yield line, checked(record, dict, "the record")
        except (ValueError, RecursionError, InvalidRecord) as error:
            raise _error(source, line, number, error) from None


def _error(source: Source, line: int, number: int, error: Exception) -> UserError:
    """An array may have all its records on one line, so there the record's number is told too."""
    shares_line = line < number and not source.lines_before
    return source.error(line, (f"in record {number}, " if shares_line else "") + _explain(error))


def _explain(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        near = error.doc[max(0, error.pos - 20) : error.pos + 20]
        return f"this is not JSON ({error.msg.removesuffix(' at')}, near {near!r}). Correct it."
    if isinstance(error, UnicodeEncodeError):
        return f"{error.object[error.start]!r} is half of a surrogate pair. Remove or complete it."
    if isinstance(error, RecursionError):
        return "the record is nested too deeply. Keep it to a few hundred levels."
    return str(error)
