"""SemEval-2010 Task 8's answers, as its scorer takes them: `8001<tab>Cause-Effect(e2,e1)`."""

import re
from collections.abc import Iterable
from typing import TextIO

from eventjax.corpora.brief import brief
from eventjax.corpora.source import Source
from eventjax.document import Document
from eventjax.errors import UserError
from eventjax.text.pairs import OTHER, UNLABELLED, Answer

RELATIONS = (
    "Cause-Effect",
    "Component-Whole",
    "Content-Container",
    "Entity-Destination",
    "Entity-Origin",
    "Instrument-Agency",
    "Member-Collection",
    "Message-Topic",
    "Product-Producer",
)
LABEL_EXAMPLES = "Cause-Effect(e1,e2), Cause-Effect(e2,e1) or Other"

_SPELLINGS = {name.lower(): name for name in (*RELATIONS, OTHER)}
_UNRELATED = (OTHER.lower(), "no_relation")  # the second is KBP37's
_SEPARATOR = re.compile(r"[\s,;]+")  # a tab, unless a spreadsheet saved the file
_DIRECTED = re.compile(r"([^\W\d][^()\t]*)\( *(?:e1 *, *e2|(e2) *, *e1) *\)", re.IGNORECASE)


def recognises(source: Source) -> bool:
    """Other is also a tag in some columns of tokens, but they have no numbers or directions."""
    rows = [(id, answer) for id, answer in map(_row, source.head) if answer]
    telling = any(answer.label != OTHER for _, answer in rows) or all(i.isdigit() for i, _ in rows)
    return telling and 2 * len(rows) >= len(source.head)


def read(source: Source) -> list[Document]:
    documents = []
    for number, line in enumerate(source.lines, 1):
        if line.strip():
            id, answer = _row(line)
            if answer is None:
                remedy = f"Write an id, a tab and a label such as {LABEL_EXAMPLES}."
                raise source.error(number, f"{brief(line)} is not an answer. {remedy}")
            documents.append(answer.as_document(id))
    return documents


def write(documents: Iterable[Document], stream: TextIO) -> None:
    for document in documents:
        label, backward = Answer.of(document)
        name = brief(document.id)
        if label == UNLABELLED:
            raise UserError(f"Document {name} has no labelled pair. Run `predict` on it.")
        if not document.id or _SEPARATOR.search(document.id):
            raise UserError(f"The id {name} cannot begin an answer. Make it one word.")
        direction = "" if label == OTHER else "(e2,e1)" if backward else "(e1,e2)"
        stream.write(f"{document.id}\t{label}{direction}\n")


def parse_label(text: str) -> Answer | None:
    """Any name may have a direction; the task's own are recognised in any letter case."""
    text = text.strip().strip('"')  # a spreadsheet quotes a cell that holds a comma
    if match := _DIRECTED.fullmatch(text):
        name = match[1].strip()
        return Answer(_SPELLINGS.get(name.lower(), name), backward=bool(match[2]))
    return Answer(OTHER) if text.lower() in _UNRELATED else None


def _row(line: str) -> tuple[str, Answer | None]:
    id, *rest = _SEPARATOR.split(line.strip(), maxsplit=1)
    return id.strip('"'), parse_label("".join(rest))
