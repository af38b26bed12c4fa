"""CoNLL columns: a token a line with its tag, between tabs or spaces."""

import re
from collections.abc import Iterable
from itertools import pairwise
from operator import itemgetter
from statistics import mode
from typing import TextIO

from eventjax.corpora.blocks import (
    Block,
    as_blocks,
    blocks,
    numbered_column,
    split_spaces,
    split_tabs,
    tagged_sentences,
    undo_quoting,
)
from eventjax.corpora.brief import brief
from eventjax.corpora.source import HEAD_LINES, Source
from eventjax.document import Document, Sentence
from eventjax.text.tags import OUTSIDE, STACK, is_tag, to_stacks

DOCSTART = "-DOCSTART-"

_NEW_DOCUMENT = re.compile(r"# ?newdoc\b(?!\t)|#begin document")
_COMMENT = re.compile(
    r"# ?[\w.:-]+(?: id)? =(?: [^\t]*)?|# newpar|#end document"
    r"|# id \S+\tdomain=\w+"  # MultiCoNER's
)


def recognises(source: Source) -> bool:
    """Half of the rows suffice, so that a damaged file gets an error and is not taken for prose."""
    head = _head(source)
    if not head or head[0].startswith(DOCSTART):
        return bool(head)
    if 2 * sum(map(_is_tabbed, head)) >= len(head):
        return True
    rows = [words for words in map(split_spaces, head) if _has_tag(words)]
    width = mode(map(len, rows)) if rows else 0
    rows = [row for row in rows if len(row) == width]
    if not rows or not _is_telling(rows):
        return False
    enough = 2 * len(rows) + (width == 2) > len(head)
    return enough and (len(head) > 1 or width == 2 or "\t" in head[0])


def read(source: Source) -> list[Document]:
    head = _head(source)
    tabs = 2 * sum("\t" in line.rstrip() for line in head) >= len(head)
    split = split_tabs if tabs else split_spaces

    def marking(line: str) -> list[str]:
        return [DOCSTART] if _NEW_DOCUMENT.match(line) else split(line)

    marked = "newdoc" in source.text or "#begin document" in source.text
    parts = _divide(blocks(source, marking if marked else split, _is_comment))
    everything = [block for part in parts for block in part]
    if not everything:
        return []
    rows = [row for block in everything for row in block.rows]
    width = mode(map(len, rows))
    for block in everything:
        block.check_width(width)
    if tabs:
        undo_quoting(rows)

    tags = _tag_column(rows, everything[0])
    words = _word_column(rows, tags)
    if tabs and " " in source.text:
        for row in rows:
            row[words] = row[words].strip(" ") or row[words]
    sentences = iter(tagged_sentences(everything, words, tags))
    for column in range(words + 1, width):
        if column != tags:
            source.unread.column(column, map(itemgetter(column), rows))
    return [
        Document(
            f"{source.stem}-{number}" if len(parts) > 1 else source.stem,
            [next(sentences) for _ in part],
        )
        for number, part in enumerate(parts, 1)
    ]


def write(documents: Iterable[Document], stream: TextIO) -> None:
    """Tokens and BIO tags. A token in several triggers gets all their tags, as in `B-X|B-Y`."""
    for document in documents:
        stream.write(f"{DOCSTART}\tO\n\n")
        stream.writelines(as_blocks(document, _rows, "\t"))


def _head(source: Source) -> list[str]:
    lines = (line for line in source.head if not _NEW_DOCUMENT.match(line))
    return [line for line in lines if line[0] != "#" or not _is_comment(line)]


def _is_comment(line: str) -> bool:
    """`# sent_id = 1`, or # and words with no tag. `#flood B-E` and `# O` are tokens."""
    line = line.rstrip()
    if _NEW_DOCUMENT.match(line):
        return False
    words = line.split()
    is_remark = len(words) > 2 and words[0] == "#" and "\t" not in line
    untagged = not any(is_tag(word) or word in OUTSIDE for word in words)
    return bool(_COMMENT.fullmatch(line)) or (is_remark and untagged)


def _is_tabbed(line: str) -> bool:
    return "\t" in line and split_spaces(line) == split_tabs(line)


def _has_tag(words: list[str]) -> bool:
    inner = any(word == "O" or word.startswith(("B-", "I-")) for word in words[1:])
    return inner or (len(words) > 1 and is_tag(words[-1]))


def _is_telling(rows: list[list[str]]) -> bool:
    """Headlines too may end in U-turn or I-95. They have no O, and no span goes on below."""
    steps = pairwise(row[-1] for row in rows)
    continued = any(above[0] == "B" and below == f"I{above[1:]}" for above, below in steps)
    outside = any("O" in row[1:] or row[-1] == "o" for row in rows)
    return outside or continued or all(len(row) == 2 and row[1][0] in "BS" for row in rows)


def _divide(sentences: Iterable[Block]) -> list[list[Block]]:
    """The sentences of each document. -DOCSTART- need not have blank lines around it."""
    parts: list[list[Block]] = [[]]
    for block in sentences:
        marks = [
            index
            for index, row in enumerate(block.rows)
            if DOCSTART in row[0] and row[0].lstrip('"').startswith(DOCSTART)
        ]
        for before, after in pairwise([-1, *marks, len(block.rows)]):
            if before >= 0:
                parts.append([])
            if after > before + 1:
                parts[-1].append(block.part(before + 1, after))
    return [part for part in parts if part]


def _word_column(rows: list[list[str]], tags: int | None) -> int:
    """The first, unless that holds the tags or only counts the tokens."""
    counts = len(rows[0]) > 2 and all(row[0].isdigit() for row in rows)
    return 1 if counts or (tags == 0 and len(rows[0]) > 1) else 0


def _tag_column(rows: list[list[str]], first: Block) -> int | None:
    width = len(rows[0])
    if first.source.label_column:
        return numbered_column(first.source, first.lines[0], width)
    if width == 1:
        return None
    # Words or parts of speech in the last column would pass for labels with no prefix.
    tags = [sum(map(is_tag, column)) for column in zip(*rows[:HEAD_LINES], strict=True)]
    if 2 * tags[-1] < max(tags) and 2 * max(tags) > min(len(rows), HEAD_LINES):
        number = tags.index(max(tags)) + 1
        problem = f"the tags seem to be in column {number}, not in the last."
        raise first.error(0, f"{problem} Choose with --label-column {number}.")
    return width - 1


def _rows(sentence: Sentence) -> Iterable[tuple[str, str]]:
    """Each token and its tag. Raises ValueError for what columns cannot hold."""
    if sentence.triggers is None or not sentence.tokens:
        raise ValueError("CoNLL columns hold triggers, and it is not annotated with them")
    for token in sentence.tokens:
        padded = token.strip(" ") not in (token, "")
        if re.search(r"[\t\r\n]", token) or token.startswith(DOCSTART) or padded:
            raise ValueError(f"a column cannot hold the token {brief(token)}")
    for span in sentence.triggers:
        if not re.fullmatch(rf"[^\t\r\n{STACK}]*[^\s{STACK}]", span.label):
            raise ValueError(f"a tag cannot hold the label {brief(span.label)}")
    return zip(sentence.tokens, to_stacks(sentence.triggers, len(sentence.tokens)), strict=True)
