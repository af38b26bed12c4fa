"""Tables with a document a row: its text, or its tokens and tags as lists, as pandas saves them."""

import ast
import csv
import json
import re

from eventjax.corpora import texts
from eventjax.corpora.blocks import Block, tagged_sentences, undo_quoting
from eventjax.corpora.brief import brief
from eventjax.corpora.headers import Header
from eventjax.corpora.records import InvalidRecord
from eventjax.corpora.source import Source
from eventjax.document import Document
from eventjax.errors import UserError
from eventjax.text.standoff import from_text

_STRING = r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\""""
_ITEM = re.compile(rf"{_STRING}|\d+")
# NumPy leaves out the commas, and Python would then join the strings.
_LIST = re.compile(rf"\[\s*(?:(?:{_ITEM.pattern})(?:\s*,\s*|\s+|(?=\])))*+\]")


def holds_lists(source: Source, header: Header) -> bool:
    """Whether the first rows have a cell that opens a list of strings."""
    opening = re.compile(rf"""(?:^|{re.escape(header.separator)}) ?"?\[(?:'.+'|"".+""|".+")""")
    below = source.lines[header.line : header.line + 5]
    return bool(header.columns("word")) and any(map(opening.search, below))


def read_texts(source: Source, header: Header, text: int) -> list[Document]:
    table = read_table(source, header)
    rows = [dict(zip(header.names, row, strict=True)) for row in table.rows]
    if (source.label_column or "").isdigit():
        keys = [header.names[header.tag_column(source) or 0]]
    else:
        try:
            keys = texts.label_keys(rows, source.label_column)
        except InvalidRecord as error:
            raise source.error(header.line, str(error)) from None
    columns = {key: header.names.index(key) for key in keys}
    count_other_columns(table, header, {text, *columns.values()})
    documents = []
    for index, name in enumerate(column_names(table, header, text)):
        try:
            document = from_text(table.rows[index][text], name)
            cells = {key: _label_cell(table, index, header, i) for key, i in columns.items()}
            document.labels = texts.labels_of(cells, keys)
        except (InvalidRecord, UserError) as error:
            raise table.error(index, str(error)) from None
        documents.append(document)
    return texts.as_rows(source, documents)


def _label_cell(table: Block, row: int, header: Header, column: int) -> str | list[str]:
    """A list is parsed here. Other cells are parted as a JSON string is."""
    cell = table.rows[row][column]
    if cell.startswith(("[", "{")):
        if (labels := _parsed_list(cell)) is None:
            remedy = "Write it like ['Fire', 'Flood'], or if it holds spans, export JSON."
            raise InvalidRecord(f"{brief(cell)} is not a list of labels. {remedy}")
        return labels
    return cell.replace("#", "|") if "Comments" in header.names else cell  # as doccano joins them


def read_lists(source: Source, header: Header) -> list[Document]:
    table = read_table(source, header)
    word, tag = header.columns("word")[0], header.tag_column(source)
    count_other_columns(table, header, {word, tag})
    blocks = []
    for index, line in enumerate(table.lines):
        lists = [parse_list(table, index, column) for column in (word, tag) if column is not None]
        if len(lists[0]) != len(lists[-1]):
            problem = f"{len(lists[0])} tokens have {len(lists[-1])} tags. Give each token one."
            raise table.error(index, problem)
        rows = list(map(list, zip(*lists, strict=True)))
        blocks.append(Block(source, [line] * len(rows), rows))
    sentences = tagged_sentences(blocks, 0, None if tag is None else 1)
    names = column_names(table, header, word)
    return [Document(name, [sentence]) for name, sentence in zip(names, sentences, strict=True)]


def count_other_columns(table: Block, header: Header, read: set[int | None]) -> None:
    """A nameless first column is the index that pandas writes."""
    ids = {i for role in ("document", "sentence", "number") for i in header.columns(role)}
    for index, name in enumerate(header.names):
        if index not in read | ids and (name or index):
            table.source.unread.column(index, (row[index] for row in table.rows), name)


def column_names(table: Block, header: Header, content: int) -> list[str]:
    """From the first column of ids that tells all the rows apart, or else the rows' numbers."""
    for column in (i for role in ("number", "document", "sentence") for i in header.columns(role)):
        ids = [row[column] for row in table.rows]
        if column != content and all(ids) and len(set(ids)) == len(ids):
            return ids
    return [f"{table.source.stem}-{number}" for number in range(1, len(table.rows) + 1)]


def read_table(source: Source, header: Header) -> Block:
    """The rows below the header, less empty ones and copies of the header."""
    lines = source.lines[header.line :]
    tabs = {line.count("\t") for line in lines if line.strip()}
    if header.separator == "\t" and tabs <= {len(header.names) - 1}:  # programs quote nothing
        rows = {n: line.split("\t") for n, line in enumerate(lines, header.line + 1)}
        undo_quoting(list(rows.values()))
    else:
        rows = _quoted_rows(source, header, lines)
    table = Block(source, [], [])
    for number, row in rows.items():
        cells = [cell.strip() for cell in row]
        if any(cells) and cells != header.names:
            table.lines.append(number)
            table.rows.append(cells)
    table.check_width(len(header.names))
    return table


def _quoted_rows(source: Source, header: Header, lines: list[str]) -> dict[int, list[str]]:
    """By the line at which each begins: a quoted cell may hold several lines."""
    ended = (f"{line}\n" for line in lines)
    reader = csv.reader(ended, delimiter=header.separator, skipinitialspace=True, strict=True)
    rows, number = {}, header.line + 1
    try:
        for row in reader:
            rows[number], number = row, header.line + reader.line_num + 1
    except csv.Error as error:
        problem = f"{brief(source.lines[number - 1])} is not CSV ({error})."
        remedy = "Put the cell in quotation marks, and double those inside it."
        raise source.error(number, f"{problem} {remedy}") from None
    return rows


def parse_list(table: Block, row: int, column: int) -> list[str]:
    cell = table.rows[row][column]
    if (items := _parsed_list(cell)) is None:
        raise table.error(row, f"{brief(cell)} is not a list. Write it like ['Dams', 'burst'].")
    return items


def _parsed_list(cell: str) -> list[str] | None:
    try:
        return list(map(_string, _ITEM.findall(cell))) if _LIST.fullmatch(cell) else None
    except (ValueError, SyntaxError):
        return None


def _string(item: str) -> str:
    if "\\" not in item:
        return item if item.isdigit() else item[1:-1]
    is_json = item.startswith('"') and "\\x" not in item and "\\U" not in item
    text: str = json.loads(item) if is_json else ast.literal_eval(item)
    text.encode()  # half a surrogate pair could never be written again
    return text
