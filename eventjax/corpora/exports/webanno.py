"""WebAnno TSV 3, as INCEpTION exports it: a document a file, with its own sentences and tokens."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import zip_longest

from eventjax.corpora.brief import brief
from eventjax.corpora.exports.markup import Markup, annotated
from eventjax.corpora.exports.webanno_table import Layer, Row, read_table, split, unescape
from eventjax.corpora.placement import Link
from eventjax.corpora.source import Source
from eventjax.document import Attributes, Document
from eventjax.errors import suggest
from eventjax.text.standoff import Mention

_GRAMMAR = re.compile(r"dkpro\.core\.api\.(lexmorph|segmentation|syntax|transform)\.")
_LABEL_FEATURE = re.compile(r"(value|label|type|category|class)$", re.IGNORECASE)
_NUMBERED = re.compile(r"((?:\\.|[^\\])*?)(?:\[(\d+)\])?")
# A row's address, a slot's layer, and the numbers that tell stacked annotations apart.
_REFERENCE = re.compile(r"(\d+-\d+(?:\.\d+)?)(?:-\d+)?(?:\[(\d+)(?:_(\d+))?\])?")


@dataclass
class _Span:
    layer: str
    start: int
    end: int
    label: str
    attributes: Attributes = field(default_factory=dict)

    @property
    def mention(self) -> Mention:
        return self.start, self.end, self.label


def recognises(source: Source) -> bool:
    return source.text[:100].lstrip().lstrip('"').startswith("#FORMAT=WebAnno")


def read(source: Source) -> list[Document]:
    layers, rows, bare = read_table(source)
    reader = _Reader(source, rows)
    spans = _chosen(source, layers)
    names = {layer.name for layer in spans}
    relations = [
        r for r in layers if r.kind == "RL" and r.base in names and not _GRAMMAR.search(r.name)
    ]
    for layer in layers:
        if layer in spans:
            reader.read_spans(layer)
        elif layer not in relations:
            filled = sum(row.cells[layer.first] != "_" for row in rows)
            source.unread.count(f"rows of the layer {brief(layer.short_name)}", filled)
    links = [link for layer in spans for link in reader.slots(layer, names)]
    links += [link for layer in relations for link in reader.relations(layer)]
    markup = Markup(bare.id, bare.text or "")
    if spans:
        markup.spans = [span.mention for span in reader.spans]
        markup.attributes = {span.mention: span.attributes for span in reader.spans}
        # The header leaves out a layer that the document has nothing in.
        if relations or any(layer.slots for layer in spans) or source.placement.layer == "events":
            markup.links = links
    return [annotated(bare, markup, source)] if rows else []


def _chosen(source: Source, layers: list[Layer]) -> list[Layer]:
    """The span layers that --label-column names, or one of whose features; else all but grammar."""
    spans = [layer for layer in layers if layer.kind == "SP"]
    if not (name := source.label_column):
        return [layer for layer in spans if not _GRAMMAR.search(layer.name)]
    chosen = [layer for layer in spans if name in (layer.short_name, *layer.features)]
    if spans and not chosen:
        known = [name for layer in spans for name in (layer.short_name, *layer.features) if name]
        raise source.error(1, f"there is no layer or feature {name!r}. {suggest(name, known)}")
    return chosen


class _Reader:
    """Gathers each span from its rows, and then finds the spans that links point at."""

    def __init__(self, source: Source, rows: list[Row]) -> None:
        self.source, self.rows = source, rows
        self.spans: list[_Span] = []
        self.numbered: dict[str, _Span] = {}
        self.on_row: dict[str, list[_Span]] = defaultdict(list)

    def read_spans(self, layer: Layer) -> None:
        feature = self.label_feature(layer)
        for row in self.rows:
            for values, number in self.stack(row, layer):
                if (span := self.numbered.get(number)) is None:
                    label = unescape(value) if (value := values.pop(feature, "*")) != "*" else ""
                    span = _Span(layer.name, row.start, row.end, label or layer.short_name)
                    span.attributes = self.attributes(values, layer)
                    self.spans.append(span)
                    if number:
                        self.numbered[number] = span
                span.start, span.end = min(span.start, row.start), max(span.end, row.end)
                self.on_row[row.address].append(span)

    def label_feature(self, layer: Layer) -> str:
        """The one chosen, or named as labels are, or else the first that is not true or false."""
        if self.source.label_column in layer.features:
            return self.source.label_column
        worded = (
            name
            for name, column in layer.features.items()
            if name != "identifier"
            and not any(row.cells[column].startswith(("true", "false")) for row in self.rows)
        )
        return next(filter(_LABEL_FEATURE.search, layer.features), None) or next(worded, "")

    def attributes(self, values: dict[str, str], layer: Layer) -> Attributes:
        set_values = {name: v for name, v in values.items() if v not in ("*", "false", "")}
        if set_values.pop("identifier", None):
            self.source.unread.count(f"the identifiers of {brief(layer.short_name)}")
        return {name: value == "true" or unescape(value) for name, value in set_values.items()}

    def stack(self, row: Row, layer: Layer) -> list[tuple[dict[str, str], str]]:
        """Each annotation of a layer on a row: its features' values, and its number, if any."""
        columns = layer.features or {"": layer.first}
        cells = [row.cells[column] for column in columns.values()]
        if set(cells) == {"_"}:
            return []
        stacks = [split(cell, "|") for cell in cells]
        if "_" in cells or "" in cells or len(set(map(len, stacks))) > 1:
            problem = f"the features of {brief(layer.short_name)} hold {brief(cells)}."
            remedy = "Give each a value, or *, for every annotation, and _ where there is none."
            raise self.source.error(row.line, f"{problem} {remedy}")
        found = []
        for items in zip(*stacks, strict=True):
            parts = [_NUMBERED.fullmatch(item) for item in items]
            values = [part[1] if part else item for part, item in zip(parts, items, strict=True)]
            number = (parts[0] and parts[0][2]) or ""
            found.append(
                (dict(zip(columns, values, strict=True)) if layer.features else {}, number)
            )
        return found

    def relations(self, layer: Layer) -> list[Link]:
        """A relation stands on the row where it ends, and names the row where it starts."""
        links, feature = [], self.label_feature(layer)
        for row in (
            row for row in self.rows if set(row.cells[layer.first : layer.last + 1]) != {"_"}
        ):
            starts = split(row.cells[layer.last], "|")
            stack = self.stack(row, layer) if layer.features else [({}, "")] * len(starts)
            for reference, annotation in zip_longest(starts, stack):
                address, start, end = self.reference(row, reference if annotation else None)
                values = annotation[0]
                label = "" if (value := values.pop(feature, "*")) == "*" else unescape(value)
                self.source.unread.count(
                    "features of relations", len(self.attributes(values, layer))
                )
                head = self.find(row, layer.base, address, start)
                tail = self.find(row, layer.base, row.address, end)
                links.append((head.mention, tail.mention, label or layer.short_name))
        return links

    def slots(self, layer: Layer, read: set[str]) -> list[Link]:
        """A slot stands on the rows of the span that has it, and names the row of its filler."""
        links = []
        for column, target in layer.slots.items():
            if target not in read and target != "uima.tcas.Annotation":
                filled = sum(row.cells[column + 1] not in ("_", "*") for row in self.rows)
                self.source.unread.count(f"slots filled from {brief(target)}", filled)
                continue
            for row in self.rows:
                owners = [span for span in self.on_row[row.address] if span.layer == layer.name]
                cells = (split(cell, "|") for cell in row.cells[column : column + 2])
                for owner, roles, fillers in zip(owners, *cells, strict=False):
                    if fillers in ("_", "*"):
                        continue
                    for role, filler in zip_longest(split(roles, ";"), split(fillers, ";")):
                        address, number, _ = self.reference(row, role and filler)
                        span = self.find(row, target if target in read else None, address, number)
                        role = re.sub(r"(?<!\\)\[\d+\]$", "", role)
                        links.append(
                            (owner.mention, span.mention, "" if role == "*" else unescape(role))
                        )
        return links

    def reference(self, row: Row, text: str | None) -> tuple[str, str, str]:
        if not (match := _REFERENCE.fullmatch(text or "")):
            problem = f"the links in {brief(self.source.lines[row.line - 1])} are damaged."
            raise self.source.error(
                row.line, f"{problem} Give each a label and a row, such as 1-2."
            )
        return match[1], match[2] or "0", match[3] or "0"

    def find(self, row: Row, layer: str | None, address: str, number: str) -> _Span:
        found = [span for span in self.on_row[address] if layer in (None, span.layer)]
        if number != "0":
            found = [span for span in found if span is self.numbered.get(number)]
        if len(found) != 1:
            problem = f"a link points at {address}, where {len(found)} spans fit it, and not one."
            raise self.source.error(row.line, f"{problem} Correct it, or export the file again.")
        return found[0]
