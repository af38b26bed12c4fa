"""Annotations quoted by their words, for people to read and edit; see sample/README.md.

A report, a sentence and its notes:

    report flood-assam: DISASTER

    Heavy rain caused floods in Assam .
      frame caused: ARG0 Heavy rain | ARG1 floods | ARGM-LOC in Assam
      triggers: FLOOD floods
      entities: LOC Assam
      relation Cause-Effect: rain -> floods
"""

import re
from collections.abc import Iterator

from eventjax.corpora.brief import brief
from eventjax.corpora.source import Source
from eventjax.document import Document, Frame, Relation, Sentence, Span

REPORT = re.compile(r"report (\S+):(.*)")
NOTE = re.compile(r"\s+(frame \S+|relation \S+|triggers|entities):(.*)")
OCCURRENCE = re.compile(r"(.+)@([1-9][0-9]{0,5})")


def recognises(source: Source) -> bool:
    _, first = next(_records(source), (0, ""))
    header = REPORT.fullmatch(first)
    # Labels are upper case, which keeps out prose that starts "report one: ...".
    return header is not None and header[2] == header[2].upper()


def read(source: Source) -> list[Document]:
    documents: list[Document] = []
    for number, line in _records(source):
        try:
            if header := REPORT.fullmatch(line):
                documents.append(Document(header[1], [], labels=header[2].split()))
            elif not documents:
                raise ValueError("text before the first report. Start with 'report ID: LABELS'.")
            elif not line[0].isspace():
                # Every layer counts as annotated, so that no line need say "none".
                sentence = Sentence(line.split(), triggers=[], entities=[], frames=[], relations=[])
                documents[-1].sentences.append(sentence)
            elif not documents[-1].sentences:
                raise ValueError("an indented note has no sentence. Put the sentence above it.")
            else:
                _annotate(documents[-1].sentences[-1], line)
        except ValueError as error:
            raise source.error(number, str(error)) from None
    return documents


def _records(source: Source) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(source.lines, 1):
        if line.strip() and not line.lstrip().startswith("#"):
            yield number, line.rstrip()


def _annotate(sentence: Sentence, line: str) -> None:
    note = NOTE.fullmatch(line)
    if not note:
        raise ValueError(
            f"{brief(line.strip())} is not a note. Start an indented line with "
            "'frame VERB:', 'triggers:', 'entities:' or 'relation LABEL:'."
        )
    kind, _, name = note[1].partition(" ")
    tokens, body = sentence.tokens, note[2].strip()
    if kind == "frame":
        verb = _find(tokens, name, "V")
        frame = Frame(verb.start, _spans(tokens, body, verb))
        sentence.frames = [*(sentence.frames or []), frame]
    elif kind == "relation":
        head, arrow, tail = body.partition(" -> ")
        if not arrow:
            raise ValueError(f"{brief(body)} is not a pair. Write 'HEAD -> TAIL'.")
        relation = Relation(_find(tokens, head), _find(tokens, tail), name)
        sentence.relations = [*(sentence.relations or []), relation]
    else:
        setattr(sentence, kind, _spans(tokens, body, *getattr(sentence, kind)))


def _spans(tokens: list[str], body: str, *known: Span) -> list[Span]:
    """The spans of 'LABEL words | LABEL words' and the known ones, in the order of the text."""
    spans = list(known)
    for item in body.split("|") if body else []:
        label, _, phrase = item.strip().partition(" ")
        if not phrase:
            raise ValueError(f"{brief(label)} is not a span. Write a label, then its words.")
        spans.append(_find(tokens, phrase, label))
    return sorted(spans, key=lambda span: span.start)


def _find(tokens: list[str], phrase: str, label: str = "") -> Span:
    picked = OCCURRENCE.fullmatch(phrase)
    words = (picked[1] if picked else phrase).split()
    starts = [i for i in range(len(tokens)) if tokens[i : i + len(words)] == words]
    index = int(picked[2]) - 1 if picked else 0
    if index >= len(starts):
        remedy = "Quote whole tokens, case and all."
        raise ValueError(f"{brief(phrase)} is not in the sentence. {remedy}")
    if len(starts) > 1 and not picked:
        remedy = f"Pick one, as in {brief(phrase + '@2')}."
        raise ValueError(f"{brief(phrase)} occurs {len(starts)} times in the sentence. {remedy}")
    return Span(starts[index], starts[index] + len(words), label)
