"""Spans over a text's characters, links between them and labels, made into a document."""

import re
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import accumulate

from eventjax.corpora import records
from eventjax.corpora.events import add_attributes, add_relations
from eventjax.corpora.placement import Link
from eventjax.corpora.records import InvalidRecord, show
from eventjax.corpora.source import Source
from eventjax.corpora.texts import as_rows
from eventjax.document import Attributes, Document
from eventjax.errors import UserError
from eventjax.text.division import divide
from eventjax.text.invisible import visible
from eventjax.text.standoff import Mention, cover, from_text

UNTYPED_LINK = "LINK"
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


@dataclass
class Markup:
    """What a tool says of one text. None is unannotated."""

    id: str
    text: str
    spans: list[Mention] | None = None
    links: list[Link] | None = None
    labels: list[str] | None = None
    attributes: dict[Mention, Attributes] = field(default_factory=dict)


def mention(text: str, start: int, end: int, label: str, quote: str | None = None) -> Mention:
    """A span of characters, checked against its text and against the words that it quotes."""
    if not (0 <= start < end <= len(text) and visible(text[start:end]).strip()):
        problem = f"the span {show(label)} at {start} to {end} covers no word"
        raise InvalidRecord(f"{problem} of the {len(text)} characters. Correct or remove it.")
    if quote is not None and not is_quoted(text[start:end], quote):
        found = f"the text at {start} to {end} is {show(text[start:end])}"
        remedy = "Correct its offsets, or restore the text that was annotated."
        raise InvalidRecord(f"the span {show(label)} quotes {show(quote)}, but {found}. {remedy}")
    return start, end, label.strip() or label


def is_quoted(words: str, quote: str) -> bool:
    """Tools trim a quotation, and Label Studio escapes its line breaks."""
    return words.replace("\\n", " ").split() == quote.replace("\\n", " ").split()


def from_utf16(text: str) -> Callable[[int], int]:
    """Converts offsets as Java and JavaScript count them, where an emoji takes two."""
    wide = [match.start() + earlier for earlier, match in enumerate(_ASTRAL.finditer(text))]
    return lambda offset: offset - bisect_left(wide, offset)


def documents(source: Source, marked: list[tuple[int, Markup]]) -> list[Document]:
    """Tokenises each text, given with its line. Tools leave out what a text has none of, so
    an annotated text has every layer that any text of the file has."""
    layers = ("spans", "links", "labels")
    used = [name for name in layers if any(getattr(m, name) is not None for _, m in marked)]
    made = []
    for line, markup in marked:
        if any(getattr(markup, name) is not None for name in layers):
            for name in used:
                setattr(markup, name, getattr(markup, name) or [])
        try:
            made.append((line, annotated(from_text(markup.text, markup.id), markup, source)))
        except (UserError, ValueError) as error:
            raise source.error(line, str(error)) from None
    named = records.named(source, made)
    return as_rows(source, named) if used == ["labels"] else named


def annotated(bare: Document, markup: Markup, source: Source) -> Document:
    """The tokenised document with the spans as triggers, and the links as relations."""
    tokens = [token for sentence in bare.sentences for token in sentence.tokens]
    offsets = [pair for sentence in bare.sentences for pair in sentence.offsets or ()]
    ends = list(accumulate(len(sentence.tokens) for sentence in bare.sentences))
    mentions = sorted(set(markup.spans or ()))
    spans = None if markup.spans is None else [cover(mention, offsets) for mention in mentions]
    sentences = divide(tokens, ends, spans, None, offsets)
    add_attributes(sentences, "triggers", [(m, markup.attributes.get(m, {})) for m in mentions])
    if markup.links is not None:
        links = sorted({(head, tail, label or UNTYPED_LINK) for head, tail, label in markup.links})
        add_relations(sentences, links, source.unread)
        source.placement.take_links(sentences, links)
        if source.placement.layer == "events":
            loose = sum(not head[2] for head, _, _ in links)
            source.unread.count("arguments of words that have no label", loose)
    labels = markup.labels and list(dict.fromkeys(markup.labels))
    return replace(bare, sentences=sentences, labels=labels)
