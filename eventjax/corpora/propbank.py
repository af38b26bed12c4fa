"""The PropBank release: eight fixed columns, then one of brackets for each predicate.

document  sentence  index  word  tag  parse  lemma  roleset  roles...
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from eventjax.corpora.blocks import Block, always, blocks, split_spaces
from eventjax.corpora.brackets import read_frames
from eventjax.corpora.brief import brief
from eventjax.corpora.source import Source
from eventjax.document import Document, Sentence

INDEX, WORD, PARSE, LEMMA, ROLESET, ROLES = 2, 3, 5, 6, 7, 8

Columns = Sequence[Sequence[str]]


def recognises(source: Source) -> bool:
    return any(is_row(split_spaces(line)) for line in source.head)


def read(source: Source) -> Iterator[Document]:
    return read_documents(
        source, ROLES, lambda block, columns: read_sentence(block, columns, columns[ROLES:])
    )


def is_row(row: list[str]) -> bool:
    return len(row) >= ROLES and row[1].isdigit() and row[INDEX].isdigit() and "*" in row[PARSE]


def read_documents(
    source: Source, fixed: int, parse: Callable[[Block, Columns], Sentence]
) -> Iterator[Document]:
    """Groups sentences of at least `fixed` columns by the document that their rows name."""
    groups = groupby(blocks(source, is_comment=always), key=lambda block: block.rows[0][0])
    for name, group in groups:
        yield Document(name, [parse(block, block.columns(at_least=fixed)) for block in group])


def read_sentence(block: Block, columns: Columns, roles: Columns) -> Sentence:
    for row, index in enumerate(columns[INDEX]):
        if index != str(row):
            problem = f"the word's index is {brief(index)}, not {row}."
            raise block.error(row, f"{problem} Is a line missing or added above?")
    if set(columns[WORD]) == {"[WORD]"}:
        problem = "the words are masked as [WORD]. Join this skeleton with its treebank first."
        raise block.error(0, problem)
    frames = read_frames(block, columns[ROLESET], columns[LEMMA], roles)
    return Sentence(list(columns[WORD]), frames=frames)
