"""The layout of WebAnno TSV 3: the layers in its header, its rows, and the text that they mark."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from eventjax.corpora.brief import brief
from eventjax.corpora.exports.markup import from_utf16
from eventjax.corpora.source import Source
from eventjax.document import Document, Sentence

MAX_GAP = 1000  # spaces that stand in for the text between two sentences, which is not exported
AGAIN = "Correct it, or export the file again."

_LAYER = re.compile(r"#T_(SP|CH|RL)=(.*)")
_ROW = re.compile(r"(\d+-\d+(?:\.\d+)?)\t(\d{1,12})-(\d{1,12})\t([^\t]*)(.*)")
_ESCAPE = re.compile(r"\\(->|[\\\[\]|_;*tnrf])")
_CONTROLS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}


@dataclass
class Layer:
    kind: str  # SP for spans, CH for chains, RL for relations
    name: str
    first: int  # of its columns, counted after the token's
    last: int
    features: dict[str, int] = field(default_factory=dict)  # each one's column
    slots: dict[int, str] = field(default_factory=dict)  # a column of roles, and the fillers' layer
    base: str = ""  # the layer whose spans a relation links

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]


class Row(NamedTuple):
    """A token, or a part of one."""

    line: int
    address: str  # such as 2-5, or 2-5.1 for a part
    start: int
    end: int
    word: str
    cells: list[str]


def unescape(text: str) -> str:
    return _ESCAPE.sub(lambda match: _CONTROLS.get(match[1], match[1]), text)


def split(cell: str, separator: str) -> list[str]:
    """At each separator that is not escaped."""
    return re.findall(rf"(?:\\.?|[^\\{separator}])+", cell)


def read_table(source: Source) -> tuple[list[Layer], list[Row], Document]:
    """The rows' offsets count the characters of the document's text."""
    if not re.match(r"\s*#FORMAT=WebAnno TSV 3", source.head[0]):
        problem = f"{brief(source.head[0])} is not the header of WebAnno TSV 3."
        raise source.error(1, f"{problem} Export the document as WebAnno TSV v3.")
    layers = _layers(source)
    rows, sentences = [], []
    parts: list[str] = []
    length = units = 0  # of the text so far: its characters, and its end as the file counts
    for text, given in _sentences(source, layers[-1].last + 1 if layers else 0):
        origin, convert = given[0].start, from_utf16(text)
        gap = " " * min(origin - units if origin >= units else 1, MAX_GAP)
        length += len(gap)
        offsets: list[tuple[int, int]] = []
        sentence = Sentence([], offsets)
        for row in given:
            start, end = convert(row.start - origin), convert(row.end - origin)
            if start == end and "." in row.address:
                source.unread.count("rows of annotations that cover no character")
                continue
            is_behind = "." not in row.address and offsets and length + start < offsets[-1][1]
            if not 0 <= start < end or is_behind or text[start:end] != unescape(row.word):
                found = f"the sentence has {brief(text[start:end])} at {row.start}-{row.end}"
                raise source.error(
                    row.line, f"the token is {brief(row.word)}, but {found}. {AGAIN}"
                )
            rows.append(row._replace(start=length + start, end=length + end))
            if "." not in row.address:
                sentence.tokens.append(text[start:end])
                offsets.append((length + start, length + end))
        if "".join(text.split()) != "".join("".join(sentence.tokens).split()):
            raise source.error(given[-1].line, f"a token of {brief(text)} has no row. {AGAIN}")
        sentences.append(sentence)
        parts += gap, text
        length, units = length + len(text), origin + len(text.encode("utf-16-le")) // 2
    return layers, rows, Document(source.stem, sentences, "".join(parts))


def _layers(source: Source) -> list[Layer]:
    layers: list[Layer] = []
    for match in filter(None, map(_LAYER.match, source.head)):
        name, *columns = match[2].rstrip().split("|")
        first = layers[-1].last + 1 if layers else 0
        layer = Layer(match[1], name, first, first + max(len(columns), 1) - 1)
        for index, column in enumerate(columns, first):
            if index - 1 in layer.slots:
                layer.slots[index - 1] = column
            elif column.startswith("ROLE_"):
                layer.slots[index] = ""
            elif column.startswith("BT_"):
                layer.base = column.removeprefix("BT_")
            elif column:
                layer.features[column] = index
        layers.append(layer)
    return layers


def _sentences(source: Source, width: int) -> Iterator[tuple[str, list[Row]]]:
    """Each sentence's text, and its rows with the file's own offsets."""
    lines: list[str] = []
    rows: list[Row] = []
    for number, line in enumerate(source.lines, 1):
        if line.startswith("#Text="):
            if rows:
                yield "\n".join(lines), rows
                lines, rows = [], []
            lines.append(unescape(line.removeprefix("#Text=").rstrip("\t")))
        elif line.strip() and not line.lstrip().startswith("#"):
            match = _ROW.match(line)
            cells = match[5].rstrip().split("\t")[1:] if match else []
            if not (match and lines and len(cells) == width):
                problem = (
                    f"{brief(line)} is not a token's row of {width + 3} columns under a #Text."
                )
                raise source.error(number, f"{problem} {AGAIN}")
            rows.append(Row(number, match[1], int(match[2]), int(match[3]), match[4], cells))
    if rows:
        yield "\n".join(lines), rows
    elif lines:
        raise source.error(len(source.lines), f"the last sentence has no rows. {AGAIN}")
