"""RAMS: a passage a line. Offsets count the passage's tokens, and ends are inclusive."""

import re
from collections import Counter
from itertools import accumulate, chain
from typing import Any

from eventjax.corpora import records
from eventjax.corpora.events import add_frames
from eventjax.corpora.records import InvalidRecord, Record, each, items, show
from eventjax.corpora.source import Source
from eventjax.corpora.unread import UNLINKED
from eventjax.document import Document, Span
from eventjax.text.division import divide

# "ent_spans" lists the arguments again, and would give the triggers away if read as entities.
FIELDS = {"sentences", "evt_triggers", "gold_evt_links", "ent_spans"}

_ROLE_NUMBER = re.compile(r"^evt\d+arg\d+(?=.)")  # evt001arg02target

streams = records.is_record_a_line


def recognises(source: Source) -> bool:
    return "evt_triggers" in records.first_keys(source)


def read(source: Source) -> list[Document]:
    fates = source.unread.arguments
    return records.read_documents(source, lambda record: _document(record, fates), FIELDS)


def _document(record: Record, fates: Counter[str]) -> Document:
    words = [each(own, str, "a sentence") for own in items(record, "sentences", list)]
    tokens, ends = list(chain.from_iterable(words)), list(accumulate(map(len, words)))
    triggers = [_trigger(item, len(tokens)) for item in items(record, "evt_triggers", list)]
    sentences = divide(tokens, ends, triggers, None)
    if record.get("gold_evt_links") is not None:
        links = [_link(item, len(tokens)) for item in items(record, "gold_evt_links", list)]
        events = [
            (t, [span for bounds, span in links if bounds == (t.start, t.end)]) for t in triggers
        ]
        fates[UNLINKED] += sum(all((t.start, t.end) != b for t in triggers) for b, _ in links)
        add_frames(sentences, events, fates)
    return Document(records.identifier(record, "doc_key") or "", sentences)


def _trigger(item: list[Any], length: int) -> Span:
    match item:
        case [int(first), int(last), [[str(label), _]]] if label:
            return records.token_span(first, last + 1, label, length)
    raise InvalidRecord(f"{show(item)} is no trigger. Write [first, last, [[type, 1.0]]].")


def _link(item: list[Any], length: int) -> tuple[tuple[int, int], Span]:
    """The trigger's start and end, and the argument."""
    match item:
        case [[int(start), int(end)], [int(first), int(last)], str(role)] if role:
            argument = records.token_span(first, last + 1, _ROLE_NUMBER.sub("", role), length)
            return (start, end + 1), argument
    raise InvalidRecord(f"{show(item)} is no link. Write [[first, last], [first, last], role].")
