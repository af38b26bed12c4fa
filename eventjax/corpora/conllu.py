"""Universal PropBank 1.0: CoNLL-U, then for each predicate a column of its roles' head words.

English keeps CoNLL-U's ten columns and adds the roleset; the other languages put Y and the
roleset in the ninth and tenth. Plain CoNLL-U gives tokens, and triggers if a column is chosen.
Tags in MISC, the tenth, may be the values of an attribute, as in `SpaceAfter=No|name=B-FLOOD`.
"""

import re
from collections import Counter, defaultdict

from eventjax.corpora.blocks import (
    Block,
    always,
    blocks,
    numbered_column,
    split_tabs,
    tagged_sentences,
)
from eventjax.corpora.brackets import check_role_columns
from eventjax.corpora.brief import brief
from eventjax.corpora.source import Source
from eventjax.document import Document, Frame, Sentence, Span
from eventjax.text.tags import OUTSIDE, STACK, is_tag

WORD, FLAG, MISC, WIDTH = 1, 8, 9, 10

_ROW = re.compile(r"\d+(?:\t[^\t]*){5}\t(?:\d+|_)\t[^\t]*\t[^\t]*\t")
_NOT_A_WORD = re.compile(r"\d+[-.]\d+")  # a contraction's range, or an empty node
_NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:\s+id\s*=)?(.*)")


def recognises(source: Source) -> bool:
    return any(map(_ROW.match, source.head))


def read(source: Source) -> list[Document]:
    sentences = [_words_only(block) for block in blocks(source, split_tabs, is_comment=always)]
    documents: list[Document] = []
    previous_line = 0
    for block, sentence in zip(sentences, _annotated(source, sentences), strict=True):
        comments = source.lines[previous_line : block.lines[0]]
        name = next((match[1] for match in map(_NEW_DOCUMENT.match, comments) if match), None)
        if name is not None or not documents:
            default = f"{source.stem}-{len(documents) + 1}"
            documents.append(Document((name or "").strip() or default, []))
        documents[-1].sentences.append(sentence)
        previous_line = block.lines[-1]
    return documents


def _words_only(block: Block) -> Block:
    words = Block(block.source, [], [])
    for line, row in zip(block.lines, block.rows, strict=True):
        if row[0] == str(len(words.rows) + 1):
            words.lines.append(line)
            words.rows.append(row)
        elif not _NOT_A_WORD.fullmatch(row[0]):
            problem = f"the row begins with {brief(row[0])}, not {len(words.rows) + 1} and a tab."
            raise block.source.error(line, f"{problem} Number each sentence's words from 1.")
    if not words.rows:
        raise block.error(0, "this sentence has no word 1. Remove the blank line after it.")
    words.columns(at_least=WIDTH)
    return words


def _annotated(source: Source, sentences: list[Block]) -> list[Sentence]:
    rows = [row for block in sentences for row in block.rows]
    rolesets = FLAG + 1 if any(row[FLAG] == "Y" for row in rows) else WIDTH
    attributes = _tag_attributes(Counter(row[MISC] for row in rows))
    if source.label_column and rows:
        found = _tagged(source, sentences, attributes)
        predicates = sum(len(row) > rolesets + 1 and row[rolesets] != "_" for row in rows)
        source.unread.count("predicates and their roles", predicates)
    else:
        found = [_sentence(block, rolesets) for block in sentences]
    for name, count in attributes.items():
        source.unread.count(f"the tags that --label-column {brief(name or '10')} reads", count)
    return found


def _tagged(source: Source, sentences: list[Block], attributes: dict[str, int]) -> list[Sentence]:
    """Takes the attribute that it reads out of `attributes`."""
    name, line = source.label_column or "", sentences[0].lines[0]
    if name not in attributes:
        column = numbered_column(source, line, min(len(block.rows[0]) for block in sentences))
        if column != MISC or not attributes:
            return tagged_sentences(sentences, WORD, column)
        if len(attributes) > 1:
            remedy = f"Pass --label-column with one of: {', '.join(filter(None, attributes))}."
            raise source.error(line, f"several attributes in column 10 hold tags. {remedy}")
        (name,) = attributes
    del attributes[name]
    for row in (row for block in sentences for row in block.rows):
        row[MISC] = STACK.join(value for key, value in _attributes(row[MISC]) if key == name)
    return tagged_sentences(sentences, WORD, MISC)


def _tag_attributes(cells: Counter[str]) -> dict[str, int]:
    """The attributes whose values are mostly evident tags, each with how many are not O."""
    values: dict[str, Counter[str]] = defaultdict(Counter)
    for cell, count in cells.items():
        for name, value in _attributes(cell):
            values[name][value] += count
    return {
        name: sum(count for value, count in own.items() if value not in OUTSIDE)
        for name, own in values.items()
        if 2 * sum(count for value, count in own.items() if is_tag(value)) > own.total()
    }


def _attributes(cell: str) -> list[tuple[str, str]]:
    """Names and values. A bare value has the name ""."""
    parts = (part.partition("=") for part in cell.split("|") if part != "_")
    return [(name, value) if equals else ("", name) for name, equals, value in parts]


def _sentence(block: Block, rolesets: int) -> Sentence:
    columns = block.columns()
    tokens = list(columns[WORD])
    if len(columns) <= rolesets:  # plain CoNLL-U, or a sentence that PropBank left out
        return Sentence(tokens)
    predicates = [(row, name) for row, name in enumerate(columns[rolesets]) if name != "_"]
    roles = columns[rolesets + 1 :]
    check_role_columns(block, len(predicates), len(roles))
    frames = [
        Frame(
            predicate,
            [Span(row, row + 1, role) for row, role in enumerate(column) if role != "_"],
            roleset.rsplit(".", 1)[0],
        )
        for (predicate, roleset), column in zip(predicates, roles, strict=True)
    ]
    return Sentence(tokens, frames=frames)
