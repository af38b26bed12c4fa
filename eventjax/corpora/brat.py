"""brat standoff: X.txt with X.ann, or with X.a1 and X.a2 as in the BioNLP shared tasks.

    T1 <tab> Flood 12 18 <tab> floods      a text-bound span, in characters of X.txt
    E1 <tab> Flood:T1 Cause:T2             an event, which makes T1 a trigger and T2 its argument

The other text-bound spans are entities. Relations, attributes and notes are counted as unread.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from eventjax.corpora.brief import brief
from eventjax.corpora.companions import Quote, beside, open_beside, quoted_text, split_name
from eventjax.corpora.duplicates import BRAT
from eventjax.corpora.events import TextEvent, add_text_frames
from eventjax.corpora.source import Source
from eventjax.corpora.unread import Unread
from eventjax.document import Document
from eventjax.text.standoff import Mention, from_text

COMPANIONS = dict.fromkeys(BRAT, ".txt")

_RANGE = r"\d{1,12}[ \t]+\d{1,12}"
_SPAN = re.compile(rf"(T\S*)\s+(\S+)\s+({_RANGE}(?: ?; ?{_RANGE})*)\s(.*)")
_EVENT = re.compile(r"(E\S*)\s+\S+:(T\S*)(.*)")
# A repeated role is numbered, as Theme2 is. In Arg2 the number is the role.
_ARGUMENT = re.compile(r"((?i:arg|a)\d+|\S*[^\d\s])\d*:(\S+)")
_ID = r"(?:[TERAMN]\S{0,99}\d|#\S{0,99}|\*)\s"
# A span that ends a line of a CRLF text quotes the CR, which then ends no line of annotation.
_LINE_END = re.compile(rf"\r?\n|\r(?=\r|{_ID})")
_UNREAD = {
    "R": "relations in R lines",
    "A": "attributes in A lines",
    "M": "attributes in M lines",
    "N": "normalisations in N lines",
    "*": "equivalences in * lines",
    "#": "notes in # lines",
}
_EXAMPLES = {"T": "T1<tab>Flood 12 18<tab>floods", "E": "E1<tab>Flood:T1"}


class _Event(NamedTuple):
    id: str
    trigger: str
    arguments: list[str]  # as written: Theme:T1


def recognises(source: Source) -> bool:
    name, suffix = split_name(source.path, BRAT)
    if suffix == ".txt":
        return any(beside(source.path, name, annotation) for annotation in BRAT)
    return suffix in BRAT


def read(source: Source) -> list[Document]:
    """Reads one document, given any of its files."""
    name, suffix = split_name(source.path, BRAT)
    text = open_beside(source, name, ".txt") if suffix in BRAT else source
    files = _annotation_files(source, name, suffix)
    spans, events = _parse(list(files.values()), source.unread)
    trigger_ids = {event.trigger for event in events}
    triggers = [quote.mention for id, quote in spans.items() if id in trigger_ids]
    entities = [quote.mention for id, quote in spans.items() if id not in trigger_ids]
    has_events = bool(events) or list(files) != [".a1"]
    document = from_text(
        quoted_text(text, text.text, list(spans.values())),
        source.name or name,
        triggers=triggers if has_events else None,
        entities=entities if entities or list(files) != [".a2"] else None,
    )
    placed = _placed(events, spans)
    lacks_a1 = list(files) == [".a2"] and any(None in arguments for _, arguments in placed)
    if has_events and not lacks_a1:
        add_text_frames(document.sentences, placed, source.unread.arguments)
    return [document]


def _annotation_files(source: Source, name: str, suffix: str) -> dict[str, Source]:
    """X.ann, or else X.a1 and X.a2. Where both kinds exist they say the same thing twice."""
    pair: dict[str, Path] = {s: p for s in (".a1", ".a2") if (p := beside(source.path, name, s))}
    if suffix in pair or (pair and not beside(source.path, name, ".ann")):
        return {s: Source.open(path) for s, path in pair.items()}
    return {".ann": open_beside(source, name, ".ann")}


def _parse(files: list[Source], unread: Unread) -> tuple[dict[str, Quote], list[_Event]]:
    """The text-bound spans by their ids, and the events."""
    spans: dict[str, Quote] = {}
    events: list[_Event] = []
    triggers: dict[str, tuple[Source, int]] = {}
    for file, number, line in _lines(files):
        if match := _SPAN.match(line):
            id, label, offsets, words = match.groups()
            if id in spans:
                raise file.error(number, f"{id} is defined twice. Give each span its own id.")
            ranges = [(int(s), int(e)) for s, e in map(str.split, offsets.split(";"))]
            spans[id] = Quote(file, number, label, ranges, words)
        elif match := _EVENT.match(line):
            events.append(_Event(match[1], match[2], match[3].split()))
            triggers.setdefault(match[2], (file, number))
        elif line[0] in _UNREAD and re.match(_ID, line):
            unread.count(_UNREAD[line[0]])
        else:
            example = _EXAMPLES.get(line[0], _EXAMPLES["T"])
            raise file.error(number, f"{brief(line)} is not brat. Write it like {example}.")
    for id, (file, number) in triggers.items():
        if id not in spans:
            raise file.error(number, f"the trigger {id} is not defined. Add a line for {id}.")
    return spans, events


def _placed(events: list[_Event], spans: dict[str, Quote]) -> list[TextEvent]:
    """An argument that is itself an event stands at that event's trigger."""
    quotes = spans | {event.id: spans[event.trigger] for event in events}

    def argument(written: str) -> Mention | None:
        match = _ARGUMENT.fullmatch(written)
        return (*quotes[match[2]].mention[:2], match[1]) if match and match[2] in quotes else None

    return [(spans[e.trigger].mention, list(map(argument, e.arguments))) for e in events]


def _lines(files: list[Source]) -> Iterator[tuple[Source, int, str]]:
    for file in files:
        for number, line in enumerate(_LINE_END.split(file.text), 1):
            if line.strip():
                yield file, number, line.lstrip()
