"""The header of a CSV or TSV file, and what its names say of the columns."""

import re
from dataclasses import dataclass

from eventjax.corpora.blocks import numbered_column
from eventjax.corpora.source import Source, plain_suffix
from eventjax.text.tags import is_tag

SEPARATORS = "\t,;|"
TITLE_LINES = 20  # how far down the header may be

# Headers, in lower case and with only their letters: "Sentence #" is "sentence".
ROLES = {
    "word": re.compile(r"(token|word)s?|form"),
    "tag": re.compile(r"(ner|bio|iob|event|trigger)?(label|tag)s?|ner|bio|iob|event|trigger"),
    "sentence": re.compile(r"sent(ence)?(id|idx|index|no|number)?"),
    "document": re.compile(r"doc(ument)?(id|idx|index|no|number)?"),
    "number": re.compile(r"(token|word)?(id|idx|index|no|number)"),
    "ignored": re.compile(r"u?pos(tags?)?|lemma|"),
}
# The names of a column of running text, the likeliest first.
TEXTS = (
    *("text", "fulltext", "content", "body", "article", "abstract", "tweet", "message"),
    *("paragraph", "sentence", "document", "description", "headline"),
)
_TELLING = re.compile("|".join([ROLES["word"].pattern, *TEXTS]))


@dataclass
class Header:
    line: int
    separator: str
    names: list[str]

    def columns(self, role: str) -> list[int]:
        return [i for i, name in enumerate(self.names) if ROLES[role].fullmatch(letters(name))]

    def text_column(self) -> int | None:
        names = list(map(letters, self.names))
        return next((names.index(name) for name in TEXTS if name in names), None)

    def tag_column(self, source: Source) -> int | None:
        names = [name.lower() for name in self.names]
        if chosen := source.label_column:
            if chosen.lower() in names:
                return names.index(chosen.lower())
            return numbered_column(source, self.line, len(names))
        tags = self.columns("tag")
        unknown = set(range(len(names))).difference(*map(self.columns, ROLES))
        if len(tags) == 1:
            return tags[0]
        if candidates := tags or sorted(unknown):
            shown = ", ".join(self.names[index][:40] for index in candidates[:10])
            problem = "the header does not tell which column holds the labels."
            raise source.error(self.line, f"{problem} Pass --label-column with one of: {shown}.")
        return None


def find(source: Source) -> Header | None:
    """The first line that names a column of tokens or of texts, and is no token, like `word  O`."""
    is_csv = plain_suffix(source.path) == ".csv"
    for number, line in enumerate(source.lines[:TITLE_LINES], 1):
        if len(line) > 10_000 or not _TELLING.search(letters(line)):  # spares prose the rest
            continue
        for separator in [s for s in SEPARATORS if s in line] or ["," if is_csv else "\t"]:
            header = Header(number, separator, [n.strip(' "') for n in line.split(separator)])
            if any(map(is_tag, header.names)):
                continue
            if header.columns("word"):
                known = any(header.columns(role) for role in ("tag", "sentence", "document"))
                if known or source.label_column in header.names or is_csv:
                    return header
            if header.text_column() is not None and (is_csv or _heads_texts(source, header)):
                return header
    return None


def _heads_texts(source: Source, header: Header) -> bool:
    """Not a line of prose, nor the token `text` in CoNLL columns."""
    below = [line for line in source.lines[header.line : header.line + TITLE_LINES] if line.strip()]
    running = sum(" " in line.strip() or len(line) > 40 for line in below)
    named = any(header.columns(role) for role in ("number", "document", "tag"))
    is_table = plain_suffix(source.path) == ".tsv" or (named and header.line == 1)
    return is_table and (2 * running > len(below) or bool(header.columns("number")))


def letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))
