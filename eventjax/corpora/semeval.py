"""SemEval-2010 Task 8: a numbered sentence with two tagged nominals, its label and a comment.

    17 <tab> "The <e1>flood</e1> came from heavy <e2>rain</e2>."
    Cause-Effect(e2,e1)
    Comment:

The test file has only the first line of each. A record is one document of one sentence, even where
its text holds several.
"""

import re
from dataclasses import dataclass
from itertools import pairwise

from eventjax.corpora.answers import LABEL_EXAMPLES, parse_label
from eventjax.corpora.brief import brief
from eventjax.corpora.source import Source
from eventjax.document import Document, Sentence
from eventjax.text.pairs import E1, E2, UNLABELLED, Answer
from eventjax.text.standoff import cover
from eventjax.text.tokens import token_offsets

_NUMBERED = re.compile(r'"?(\d+)"?(?:\s+|[,;](?="))(.*)')
_TAG = re.compile(r"<(/?e[12])>", re.IGNORECASE)
_COMMENT = re.compile(r'"?comment\s*(?::|$)', re.IGNORECASE)


@dataclass
class _Record:
    line: int
    id: str
    tagged: str
    answer: Answer | None = None


def recognises(source: Source) -> bool:
    """By tags or by a label under a number, so that damage to one still gets its error."""
    return any(len(_TAG.findall(line)) > 1 for line in source.head) or any(
        _NUMBERED.match(line) and '"' in line and parse_label(below)
        for line, below in pairwise(source.head)
    )


def read(source: Source) -> list[Document]:
    records = _records(source)
    unlabelled = [record for record in records if record.answer is None]
    if 0 < len(unlabelled) < len(records):
        problem = f"sentence {unlabelled[0].id} has no label, though others have."
        raise source.error(unlabelled[0].line, f"{problem} Add one below it: {LABEL_EXAMPLES}.")
    documents = []
    for record in records:
        try:
            documents.append(_document(record))
        except ValueError as error:
            raise source.error(record.line, f"sentence {record.id} {error}") from None
    return documents


def _records(source: Source) -> list[_Record]:
    records: list[_Record] = []
    for number, line in enumerate(map(str.strip, source.lines), 1):
        if not line or _COMMENT.match(line):
            continue
        if numbered := _NUMBERED.fullmatch(line):
            records.append(_Record(number, numbered[1], _unquoted(numbered[2])))
        elif not records or records[-1].answer:
            remedy = 'Write it like 1<tab>"The <e1>flood</e1> came from <e2>rain</e2>."'
            raise source.error(number, f"{brief(line)} is not a numbered sentence. {remedy}")
        elif answer := parse_label(line):
            records[-1].answer = answer
        else:
            remedy = f"Write one like {LABEL_EXAMPLES}."
            raise source.error(number, f"{brief(line)} is not a label. {remedy}")
    return records


def _unquoted(text: str) -> str:
    return text[1:-1] if text.startswith('"') and text.endswith('"') else text


def _document(record: _Record) -> Document:
    text, places = _untagged(record.tagged)
    offsets = token_offsets(text)
    e1, e2 = (cover((*_bounds(name, places, text), name), offsets) for name in (E1, E2))
    relation = (record.answer or Answer(UNLABELLED)).between(e1, e2)
    sentence = Sentence([text[start:end] for start, end in offsets], offsets, relations=[relation])
    return Document(record.id, [sentence], text)


def _untagged(tagged: str) -> tuple[str, dict[str, int]]:
    """The text, and the character at which each tag stood."""
    text, *rest = _TAG.split(tagged)
    places: dict[str, int] = {}
    for tag, piece in zip(map(str.lower, rest[::2]), rest[1::2], strict=True):
        if tag in places:
            raise ValueError(f"has <{tag}> twice. Mark each nominal once, as <e1>...</e1>.")
        if not tag.startswith("/") and text[-1:].isalnum() and piece[:1].isalnum():
            text += " "  # in "a<e2>bird</e2>", the tag took the place of a space
        places[tag] = len(text)
        text += piece
    return text, places


def _bounds(name: str, places: dict[str, int], text: str) -> tuple[int, int]:
    remedy = f"Put <{name}> before the nominal and </{name}> after it."
    for tag in (name, f"/{name}"):
        if tag not in places:
            raise ValueError(f"has no <{tag}>. {remedy}")
    start, end = places[name], places[f"/{name}"]
    if not text[start:end].strip():
        raise ValueError(f"has no word from <{name}> to </{name}>. {remedy}")
    return start, end
