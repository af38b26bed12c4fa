"""For formats that keep a text in one file, and annotations that quote it in others."""

import codecs
import html
import os
from dataclasses import dataclass
from pathlib import Path

from eventjax.corpora.brief import brief
from eventjax.corpora.source import COMPRESSIONS, Source, open_bytes, plain_name
from eventjax.errors import UserError
from eventjax.text.standoff import Mention


def split_name(path: Path, suffixes: tuple[str, ...]) -> tuple[str, str]:
    """The name that a document's files share, and which of `suffixes` this one has, if any."""
    name = plain_name(path)
    suffix = next((s for s in suffixes if name.lower().endswith(s)), Path(name).suffix)
    return name[: len(name) - len(suffix)], suffix.lower()


def beside(path: Path, name: str, suffix: str) -> Path | None:
    """The file `name + suffix` in the folder of `path`, compressed or not."""
    start = os.path.join(os.path.dirname(path), name)  # Paths take longer to build than to look up
    candidates = (
        f"{start}{spelling}{compression}"
        for spelling in (suffix, suffix.upper(), suffix.title())
        for compression in ("", *COMPRESSIONS)
    )
    return next(map(Path, filter(os.path.isfile, candidates)), None)


def open_beside(source: Source, name: str, suffix: str) -> Source:
    """Opens a companion that the format cannot do without."""
    if str(source.path) == "-":
        raise UserError(
            "This format has several files, so standard input cannot hold it. Name one."
        )
    if path := beside(source.path, name, suffix):
        return Source.open(path)
    raise UserError(f"{source.origin} needs {name}{suffix}. Put that file in the same folder.")


@dataclass(frozen=True)
class Quote:
    """A labelled piece of the text, as a line of an annotation file gives it."""

    source: Source
    line: int
    label: str
    ranges: list[tuple[int, int]]  # half-open; several if the span is discontinuous
    words: str

    @property
    def mention(self) -> Mention:
        """A discontinuous span runs from its first character to its last."""
        return min(s for s, _ in self.ranges), max(e for _, e in self.ranges), self.label

    def found_in(self, text: str) -> str:
        return " ".join(text[start:end] for start, end in self.ranges)

    def matches(self, text: str) -> bool:
        found = self.found_in(text)
        in_bounds = all(start < end <= len(text) for start, end in self.ranges)
        return in_bounds and bool(found.strip()) and _plain(found) == _plain(self.words)


def _plain(words: str) -> str:
    """Annotation tools respell line breaks and `&amp;` when they quote."""
    return " ".join(html.unescape(words).split())


def quoted_text(source: Source, saved: str, quotes: list[Quote]) -> str:
    """The text that the annotator saw: `saved`, with the line ends under which all quotes hold.

    Windows often adds CRs or a BOM after annotation. If they were there before, they were counted,
    and Git may have taken the CRs out since.
    """
    plain = saved.replace("\r\n", "\n").replace("\r", "\n")
    versions = [plain, saved, plain.replace("\n", "\r\n")]
    if _has_bom(source.path):
        versions += [" " + version for version in versions]  # a space keeps the BOM's place
    wrong: dict[str, list[Quote]] = {}
    for text in versions:
        wrong[text] = [quote for quote in quotes if not quote.matches(text)]
        if not wrong[text]:
            return text
    text = min(wrong, key=lambda version: len(wrong[version]))
    quote = wrong[text][0]
    raise quote.source.error(
        quote.line,
        f"the annotation quotes {brief(quote.words)}, but at its offsets {source.path.name} "
        f"({len(text)} characters) has {brief(quote.found_in(text))}. "
        "Correct the offsets, or restore the text that was annotated.",
    )


def _has_bom(path: Path) -> bool:
    with open_bytes(path) as stream:
        return stream.read(len(codecs.BOM_UTF8)) == codecs.BOM_UTF8
