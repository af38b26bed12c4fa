"""CSV or TSV under a header, as spreadsheets save it: a token a row, or else a document a row."""

import csv
import re
from collections.abc import Iterator
from itertools import groupby

from eventjax.corpora import headers
from eventjax.corpora.blocks import Block, tagged_sentences, undo_quoting
from eventjax.corpora.brief import brief
from eventjax.corpora.headers import Header
from eventjax.corpora.rows import count_other_columns, holds_lists, read_lists, read_texts
from eventjax.corpora.source import Source
from eventjax.document import Document
from eventjax.text.tags import is_tag


def recognises(source: Source) -> bool:
    return headers.find(source) is not None or _lacks_header(source)


def read(source: Source) -> list[Document]:
    header = headers.find(source)
    if header and holds_lists(source, header):
        return read_lists(source, header)
    if header and (text := _text_column(source, header)) is not None:
        return read_texts(source, header, text)
    if header is None or not header.columns("word"):
        problem = f"{brief(source.head[0])} is no header that names a column of tokens or texts."
        remedy = "Begin with one, such as sentence_id,token,label or id,text."
        raise source.error(1, f"{problem} {remedy}")
    word, tag = header.columns("word")[0], header.tag_column(source)
    rows = _rows(source, header)
    named = list(_sentences(rows, header))
    sentences = tagged_sentences([block for _, block in named], word, tag)
    count_other_columns(rows, header, {word, tag})
    groups = groupby(zip(named, sentences, strict=True), key=lambda pair: pair[0][0])
    return [Document(name or source.stem, [s for _, s in group]) for name, group in groups]


def _text_column(source: Source, header: Header) -> int | None:
    """None if a row is a token: it has a tag, or `sentence` is the id of a token's sentence."""
    column = header.text_column()
    is_id = column in header.columns("sentence") + header.columns("document")
    of_tokens = header.columns("word") and (is_id or header.columns("tag") or source.label_column)
    return None if of_tokens or _ends_in_tags(source) else column


def _ends_in_tags(source: Source) -> bool:
    last_cells = (re.search(r'[,;]"?([^\s,;"]+)"?$', line[-200:]) for line in source.head)
    return 2 * sum(is_tag(cell[1]) for cell in last_cells if cell) > len(source.head)


def _lacks_header(source: Source) -> bool:
    """Such a table must get an error, and not pass for prose or for CoNLL columns."""
    names_tags = re.search(r"[\t,;](label|tag)s?$", source.head[0], re.IGNORECASE)
    labelled_texts = sum(map(_is_labelled_text, source.head))
    return bool(names_tags) or _ends_in_tags(source) or 2 * labelled_texts > len(source.head)


def _is_labelled_text(line: str) -> bool:
    text, _, label = line.strip().rpartition("\t")
    return " " in text.strip() and "\t" not in text and " " not in label and not is_tag(label)


def _sentences(rows: Block, header: Header) -> Iterator[tuple[str, Block]]:
    """Each sentence with its document's name. Ids part them, or else empty rows do."""
    documents, sentences = (_ids(rows, header.columns(role)) for role in ("document", "sentence"))
    if not header.columns("sentence"):
        # The number of lines skipped so far grows at each empty row.
        sentences = [str(line - index) for index, line in enumerate(rows.lines)]
    seen = set()
    for ids, group in groupby(range(len(rows.rows)), key=lambda i: (documents[i], sentences[i])):
        indices = list(group)
        if ids in seen:
            problem = "this row's id comes back after other rows."
            raise rows.error(indices[0], f"{problem} Keep a sentence's rows together, in order.")
        seen.add(ids)
        yield ids[0], rows.part(indices[0], indices[-1] + 1)


def _ids(rows: Block, columns: list[int]) -> list[str]:
    """Each row's id, which need be written only where it changes."""
    ids = [""]
    for row in rows.rows:
        ids.append((row[columns[0]].strip() if columns else "") or ids[-1])
    return ids[1:]


def _rows(source: Source, header: Header) -> Block:
    """The rows below the header, less empty ones and copies of the header."""
    rows = Block(source, [], [])
    for number, line in enumerate(source.lines[header.line :], header.line + 1):
        try:
            cells = _cells(line, header.separator)
        except csv.Error as error:
            remedy = 'Write a quotation mark as """", and keep each cell on one line.'
            raise source.error(number, f"{brief(line)} is not CSV ({error}). {remedy}") from None
        if "".join(cells).strip() and line != source.lines[header.line - 1]:
            rows.lines.append(number)
            rows.rows.append([cell.strip(" ") or cell for cell in cells])
    rows.check_width(len(header.names))
    if header.separator == "\t":
        undo_quoting(rows.rows)
    return rows


def _cells(line: str, separator: str) -> list[str]:
    if separator == "\t":
        return line.split("\t")
    # Line by line, so that a stray quotation mark cannot swallow the rows below it.
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True))
