"""Wikipedia's pages as WikiExtractor writes them: a title, then a paragraph a line.

    <doc id="12" url="..." title="Flood">
    Flood

    A flood is an overflow of water.
    </doc>

With its `--json`, a page is a line of `{"id", "url", "title", "text"}`.
"""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from eventjax.corpora import records
from eventjax.corpora.brief import brief
from eventjax.corpora.records import Record, field
from eventjax.corpora.source import Source
from eventjax.document import Document
from eventjax.text.standoff import from_text

_FIELDS = {"id", "url", "title", "text"}
_HEADER = re.compile(r'\s*<doc id="([^"]*)"', re.IGNORECASE)
_TITLE = re.compile(r' title="(.*)">', re.IGNORECASE)  # a title's quotes may be left unescaped
_ENTITY = re.compile(r"&#?\w{1,10};")
_LINE_BREAK = re.compile(r"<br ?/?>|[\r\n]")
_LEFTOVER_TAG = re.compile(r"</?(?:a|nowiki|onlyinclude|poem|ref|templatestyles)(?: [^<>]*)?/?>")


def recognises(source: Source) -> bool:
    keys = records.first_keys(source)
    if not keys >= _FIELDS or keys & {"labels", "sentences"}:
        return bool(_HEADER.match(source.text))
    # With further fields it may be our own JSONL, unless its address is WikiExtractor's.
    return keys - {"revid"} == _FIELDS or "?curid=" in source.head[0]


def read(source: Source) -> Iterator[Document]:
    return read_pieces(source, [])


def read_pieces(first: Source, rest: Iterable[Source]) -> Iterator[Document]:
    pieces = chain([first], rest)
    if not records.is_json(first):
        yield from _tagged_pages(pieces)
        return
    for piece in pieces if records.is_record_a_line(first) else [Source.join(pieces)]:
        yield from (page for _, page in records.parse_records(piece, _json_page, _FIELDS))


def _json_page(record: Record) -> Document:
    id = records.identifier(record, "id") or field(record, "id", str)
    return _page(id, field(record, "title", str), field(record, "text", str))


def _tagged_pages(pieces: Iterable[Source]) -> Iterator[Document]:
    """A page may begin in one piece and end in another."""
    lines = ((piece, n, line) for piece in pieces for n, line in enumerate(piece.lines, 1))
    for piece, number, header in lines:
        if not header.strip():
            continue
        opening = _HEADER.match(header)
        if opening is None:
            remedy = 'Begin each page with a line like <doc id="12" title="Flood">.'
            raise piece.error(number, f"{brief(header)} is outside any page. {remedy}")
        text = _up_to_footer(line for _, _, line in lines)
        if text is None:
            problem = f"page {opening[1]} has no </doc>. Add it, or restore the whole file."
            raise piece.error(number, problem)
        title = _TITLE.search(header)
        yield _page(opening[1], title[1] if title else "", text)


def _up_to_footer(lines: Iterable[str]) -> str | None:
    """None if the file ends, or another page begins, first."""
    body: list[str] = []
    for line in lines:
        if line.strip().lower() == "</doc>":
            return "\n".join(body)
        if _HEADER.match(line):
            break
        body.append(line)
    return None


def _page(id: str, title: str, text: str) -> Document:
    lines = _LINE_BREAK.split(_LEFTOVER_TAG.sub("", _unescaped(text)))
    paragraphs = [line.strip() for line in lines if line.strip()]
    if paragraphs[:1] == [_unescaped(title).strip()]:
        del paragraphs[0]
    return from_text("\n\n".join(paragraphs), id)


def _unescaped(text: str) -> str:
    """Only whole entities: `html.unescape` would also change the "&copy" of "a=1&copy=2"."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
