"""CoNLL-2012 (OntoNotes): the PropBank release's layout with four more columns.

document  part  index  word  tag  parse  lemma  roleset  sense  speaker  entity  roles...  coref
"""

from collections.abc import Iterator

from eventjax.corpora import propbank
from eventjax.corpora.blocks import Block, split_spaces
from eventjax.corpora.brackets import parse_cell, read_spans
from eventjax.corpora.source import Source
from eventjax.document import Document, Sentence

SENSE, ENTITY, ROLES = 8, 10, 11


def recognises(source: Source) -> bool:
    # The PropBank release has brackets where this has the sense and the speaker.
    return any(
        len(row) > ROLES and propbank.is_row(row) and not any(map(parse_cell, row[SENSE:ENTITY]))
        for row in map(split_spaces, source.head)
    )


def read(source: Source) -> Iterator[Document]:
    return propbank.read_documents(source, ROLES + 1, _sentence)


def _sentence(block: Block, columns: propbank.Columns) -> Sentence:
    sentence = propbank.read_sentence(block, columns, columns[ROLES:-1])
    sentence.entities = read_spans(block, columns[ENTITY])
    block.source.unread.count("coreference mentions", "".join(columns[-1]).count("("))
    return sentence
