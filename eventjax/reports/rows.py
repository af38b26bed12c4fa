"""Annotated documents as one table, for a spreadsheet or a data frame. docs/output.md has it."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, TextIO

from eventjax.document import Document, Relation, Span
from eventjax.reports.events import Event, attributes_of, ends_of, events_of, pairs_of
from eventjax.reports.roles import with_plain_words
from eventjax.reports.words import Words
from eventjax.spreadsheets import write_rows

Row = dict[str, Any]

COLUMNS = (
    *("document", "sentence_number", "sentence", "kind", "type"),
    *("words", "token_number", "start", "end", "score", "attributes"),
)
# These come next, in a table that has a use for them; then the roles and the probabilities.
OPTIONAL = (
    *("sense", "arguments_elsewhere", "cause", "effect", "head", "tail"),
    *(f"{end}_{side}" for end in ("cause", "effect", "head", "tail") for side in ("start", "end")),
)
ANOTHER, CONTINUED = " | ", " … "


def rows(documents: Document | Iterable[Document]) -> list[Row]:
    """A dict for each event, pair, entity and labelled document, all with the same keys."""
    found = list(_rows([documents] if isinstance(documents, Document) else documents))
    columns = _ordered(chain.from_iterable(found))
    return [{name: row.get(name) for name in columns} for row in found]


def write_table(documents: Iterable[Document], stream: TextIO) -> None:
    """As CSV. The rows wait on disk, since the last document may still add a column."""
    names: set[str] = set()
    count = 0
    with tempfile.TemporaryFile() as waiting:
        for row in _rows(documents):
            names.update(row)
            pickle.dump(row, waiting)
            count += 1
        waiting.seek(0)
        columns = _ordered(names)
        cells = (map(pickle.load(waiting).get, columns) for _ in range(count))
        write_rows(stream, chain([columns], cells))


def _ordered(names: Iterable[str]) -> list[str]:
    present = set(names)
    others = sorted(present.difference(COLUMNS, OPTIONAL), key=lambda n: (n.startswith("P("), n))
    return [*COLUMNS, *(name for name in OPTIONAL if name in present), *others]


def _rows(documents: Iterable[Document]) -> Iterator[Row]:
    for document in documents:
        if document.labels is not None or document.label_scores:
            yield _labels(document)
        for number, sentence in enumerate(document.sentences, 1):
            if not sentence.tokens:
                continue
            words = Words(sentence, document.text)
            text = words.text[words.start : words.end]
            place = {"document": document.id, "sentence_number": number, "sentence": text}
            yield from (place | _event(event, words) for event in events_of(sentence))
            yield from (place | _pair(relation, words) for relation in pairs_of(sentence))
            yield from (place | _entity(span, words) for span in sentence.entities or ())


def _labels(document: Document) -> Row:
    labels, scores = document.labels or [], document.label_scores or {}
    row: Row = {"document": document.id, "kind": "document", "type": ANOTHER.join(labels) or None}
    row["score"] = _rounded(min((scores[x] for x in labels if x in scores), default=None))
    if document.text is None:
        row["words"] = " ".join(token for s in document.sentences for token in s.tokens)
    else:
        row |= {"words": document.text, "start": 0, "end": len(document.text)}
    return row | {f"P({label})": _rounded(score) for label, score in scores.items()}


def _event(event: Event, words: Words) -> Row:
    trigger, frame = event
    row = {"kind": "event" if trigger else "predicate", "type": trigger.label if trigger else None}
    scores = (holder.score for holder in (trigger, frame) if holder and holder.score is not None)
    found = row | _place(event.words, words) | {"score": _rounded(next(scores, None))}
    found["attributes"] = _attributes(trigger, [(span.label, span) for span in event.arguments])
    if frame and frame.sense:
        found["sense"] = frame.sense
    if frame and frame.elsewhere:
        found["arguments_elsewhere"] = frame.elsewhere
    return found | _roles(event.arguments, words)


def _roles(arguments: list[Span], words: Words) -> Row:
    """C-X continues X. R-X, a word such as "which", stands in only where X is missing."""
    labels = {span.label for span in arguments}
    cells: dict[str, list[str]] = {}
    for span in arguments:
        role = span.label.removeprefix("C-")
        if role.startswith("R-") and role[2:] in labels:
            continue
        column = with_plain_words(role.removeprefix("R-"))
        if column in COLUMNS or column in OPTIONAL or not column:
            column = f"{column} (role)".lstrip()
        joint = ANOTHER if role == span.label else CONTINUED
        cells.setdefault(column, []).extend((joint, words.quote(span)))
    return {column: "".join(parts[1:]) for column, parts in cells.items()}


def _pair(relation: Relation, words: Words) -> Row:
    """Its words run from the earlier end to the later."""
    ends = ends_of(relation)
    row = {"kind": "pair", "type": relation.label, "score": _rounded(relation.score)}
    found = row | _place(list(ends.values()), words, whole=True)
    found["attributes"] = _attributes(None, ends.items())
    for name, span in ends.items():
        found[name] = words.quote(span)
        if words.in_document:
            found[f"{name}_start"], found[f"{name}_end"] = words.bounds(span)
    return found


def _entity(span: Span, words: Words) -> Row:
    row = {"kind": "entity", "type": span.label, "score": _rounded(span.score)}
    return row | _place([span], words) | {"attributes": _attributes(span, ())}


def _place(spans: list[Span], words: Words, whole: bool = False) -> Row:
    """With `whole`, what lies between the spans is quoted too."""
    starts, ends = zip(*map(words.bounds, spans), strict=True)
    start, end = min(starts), max(ends)
    quoted = words.text[start:end] if whole else CONTINUED.join(map(words.quote, spans))
    row = {"words": quoted, "token_number": min(span.start for span in spans) + 1}
    return row | {"start": start, "end": end} if words.in_document else row


def _attributes(own: Span | None, parts: Iterable[tuple[str, Span]]) -> str | None:
    """Such as `Negation | Theme: Speculation`."""
    theirs = (f"{name}: {attribute}" for name, span in parts for attribute in attributes_of(span))
    return ANOTHER.join([*(attributes_of(own) if own else ()), *theirs]) or None


def _rounded(score: float | None) -> float | None:
    return None if score is None else round(score, 4)
