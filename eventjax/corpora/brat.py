"""brat standoff: X.txt with X.ann, or with X.a1 and X.a2 as in the BioNLP shared tasks.

    T1 <tab> Flood 12 18 <tab> floods      a text-bound span, in characters of X.txt
    E1 <tab> Flood:T1 Cause:T2             an event, which makes T1 a trigger and T2 its argument
    A1 <tab> Negation E1                   an attribute of a span, or of an event's trigger
    R1 <tab> Causes Arg1:T2 Arg2:T1        a relation from its head to its tail

The other text-bound spans are entities. Equivalences, normalisations and notes are left unread.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from eventjax.corpora.brief import brief
from eventjax.corpora.companions import Quote, beside, open_beside, quoted_text, split_name
from eventjax.corpora.duplicates import BRAT
from eventjax.corpora.events import TextEvent, add_attributes, add_relations, add_text_frames
from eventjax.corpora.source import Source
from eventjax.corpora.unread import Unread
from eventjax.document import Attributes, Document
from eventjax.text.standoff import Mention, from_text

COMPANIONS = dict.fromkeys(BRAT, ".txt")

_RANGE = r"\d{1,12}[ \t]+\d{1,12}"
_SPAN = re.compile(rf"(T\S*)\s+(\S+)\s+({_RANGE}(?: ?; ?{_RANGE})*)\s(.*)")
_EVENT = re.compile(r"(E\S*)\s+\S+:(T\S*)(.*)")
_ATTRIBUTE = re.compile(r"[AM]\S{0,99}\d\s+(\S+)\s+(\S+)(.*)")
_RELATION = re.compile(r"R\S{0,99}\d\s+(\S+)\s+([^\s:]+):(\S+)\s+[^\s:]+:(\S+)")
# A repeated role is numbered, as Theme2 is. In Arg2 the number is the role.
_ARGUMENT = re.compile(r"((?i:arg|a)\d+|\S*[^\d\s])\d*:(\S+)")
_ID = r"(?:[TERAMN]\S{0,99}\d|#\S{0,99}|\*)\s"
# A span that ends a line of a CRLF text quotes the CR, which then ends no line of annotation.
_LINE_END = re.compile(rf"\r?\n|\r(?=\r|{_ID})")
_UNREAD = {
    "N": "normalisations in N lines",
    "*": "equivalences in * lines",
    "#": "notes in # lines",
}
_EXAMPLES = {
    "T": "T1<tab>Flood 12 18<tab>floods",
    "E": "E1<tab>Flood:T1",
    "A": "A1<tab>Negation E1",
    "M": "M1<tab>Negation E1",
    "R": "R1<tab>Causes Arg1:T1 Arg2:T2",
}


class _Event(NamedTuple):
    id: str
    trigger: str
    arguments: list[str]  # as written: Theme:T1


@dataclass
class _Annotations:
    spans: dict[str, Quote] = field(default_factory=dict)  # by their ids
    events: list[_Event] = field(default_factory=list)
    attributes: dict[str, Attributes] = field(default_factory=dict)  # by their bearers' ids
    relations: list[tuple[str, str, str]] = field(default_factory=list)  # head, tail and label

    def quotes(self) -> dict[str, Quote]:
        """By every id that has a place: an event stands at its trigger."""
        return self.spans | {event.id: self.spans[event.trigger] for event in self.events}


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
    annotations = _parse(list(files.values()), source.unread)
    spans, events = annotations.spans, annotations.events
    trigger_ids = {event.trigger for event in events}
    triggers = {id: quote.mention for id, quote in spans.items() if id in trigger_ids}
    entities = {id: quote.mention for id, quote in spans.items() if id not in trigger_ids}
    has_events = bool(events) or list(files) != [".a1"]
    document = from_text(
        quoted_text(text, text.text, list(spans.values())),
        source.name or name,
        triggers=triggers.values() if has_events else None,
        entities=entities.values() if entities or list(files) != [".a2"] else None,
    )
    placed = _placed(annotations)
    undefined = any(None in arguments for _, *own in placed for arguments in own)
    lacks_a1 = list(files) == [".a2"] and undefined
    if has_events and not lacks_a1:
        add_text_frames(document.sentences, placed, source.unread.arguments)
    attributes = _attributes(annotations, source.unread)
    for layer, mentions in ("triggers", triggers), ("entities", entities):
        marked = [(mention, attributes.get(id, {})) for id, mention in mentions.items()]
        add_attributes(document.sentences, layer, marked)
    links = _links(annotations, source.unread)
    if links or (list(files) != [".a1"] and not lacks_a1 and _has_relations(source)):
        add_relations(document.sentences, links, source.unread)
    return [document]


def _has_relations(source: Source) -> bool:
    """Whether any document of the folder has an R line. If none has, relations are unannotated."""
    folder, known = source.path.parent, source.placement.linked
    if folder not in known:
        paths = (path for path in folder.iterdir() if split_name(path, BRAT)[1] in BRAT)
        lines = (line for path in paths if path.is_file() for line in Source.open(path).lines)
        known[folder] = any(map(_RELATION.match, lines))
    return known[folder]


def _annotation_files(source: Source, name: str, suffix: str) -> dict[str, Source]:
    """X.ann, or else X.a1 and X.a2. Where both kinds exist they say the same thing twice."""
    pair: dict[str, Path] = {s: p for s in (".a1", ".a2") if (p := beside(source.path, name, s))}
    if suffix in pair or (pair and not beside(source.path, name, ".ann")):
        return {s: Source.open(path) for s, path in pair.items()}
    return {".ann": open_beside(source, name, ".ann")}


def _parse(files: list[Source], unread: Unread) -> _Annotations:
    found = _Annotations()
    spans, events = found.spans, found.events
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
        elif match := _ATTRIBUTE.match(line):
            found.attributes.setdefault(match[2], {})[match[1]] = match[3].strip() or True
        elif match := _RELATION.match(line):
            label, role, head, tail = match.groups()
            if role.lower() == "arg2":  # written in the other order
                head, tail = tail, head
            found.relations.append((head, tail, label))
        elif line[0] in _UNREAD and re.match(_ID, line):
            unread.count(_UNREAD[line[0]])
        else:
            example = _EXAMPLES.get(line[0], _EXAMPLES["T"])
            raise file.error(number, f"{brief(line)} is not brat. Write it like {example}.")
    for id, (file, number) in triggers.items():
        if id not in spans:
            raise file.error(number, f"the trigger {id} is not defined. Add a line for {id}.")
    return found


def _placed(annotations: _Annotations) -> list[TextEvent]:
    """Each trigger with the events on it, in the order of the T lines."""
    quotes = annotations.quotes()

    def argument(written: str) -> Mention | None:
        match = _ARGUMENT.fullmatch(written)
        return (*quotes[match[2]].mention[:2], match[1]) if match and match[2] in quotes else None

    own: dict[str, list[list[Mention | None]]] = defaultdict(list)
    for event in annotations.events:
        own[event.trigger].append(list(map(argument, event.arguments)))
    return [(quote.mention, *own[id]) for id, quote in annotations.spans.items() if id in own]


def _attributes(annotations: _Annotations, unread: Unread) -> dict[str, Attributes]:
    """By the ids of the spans. A trigger has those of all its events."""
    given, quotes = annotations.attributes, annotations.quotes()
    homeless = sum(len(own) for id, own in given.items() if id not in quotes)
    unread.count("attributes of no span or event", homeless)
    merged = {id: dict(given.get(id, {})) for id in annotations.spans}
    for event in annotations.events:
        merged[event.trigger] |= given.get(event.id, {})
    differing = {
        event.trigger
        for event in annotations.events
        if given.get(event.trigger, {}) | given.get(event.id, {}) != merged[event.trigger]
    }
    unread.count("which of a trigger's events has its attributes", len(differing))
    return merged


def _links(annotations: _Annotations, unread: Unread) -> list[tuple[Mention, Mention, str]]:
    quotes = annotations.quotes()
    links = [
        (quotes[head].mention, quotes[tail].mention, label)
        for head, tail, label in annotations.relations
        if head in quotes and tail in quotes
    ]
    unread.count("relations with an undefined end", len(annotations.relations) - len(links))
    return links


def _lines(files: list[Source]) -> Iterator[tuple[Source, int, str]]:
    for file in files:
        for number, line in enumerate(_LINE_END.split(file.text), 1):
            if line.strip():
                yield file, number, line.lstrip()
