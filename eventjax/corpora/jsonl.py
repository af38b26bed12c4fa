"""Our own format: a document a line, with every layer."""

import difflib
import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, TextIO

from eventjax.corpora import records
from eventjax.corpora.records import InvalidRecord, Record, field, items, layer, optional, show
from eventjax.corpora.source import Source
from eventjax.corpora.unread import Unread
from eventjax.document import Attributes, Document, Frame, Relation, Sentence, Span
from eventjax.text.standoff import from_text

LAYERS = ("triggers", "entities", "frames", "relations")
_DOCUMENT_FIELDS = ("id", "text", "labels", "label_scores", "predicted", "sentences")
_KNOWN = {*Document.__slots__, *Sentence.__slots__, *Frame.__slots__} - {"trigger"}
_FIELDS = {kind: set(kind.__slots__) for kind in (Sentence, Span, Frame, Relation)}

recognises = records.is_json  # the other JSON formats are tried first
streams = records.is_record_a_line


def read(source: Source) -> list[Document]:
    return records.read_documents(
        source, lambda record: _document(record, source.unread), set(_DOCUMENT_FIELDS)
    )


def write(documents: Iterable[Document], stream: TextIO) -> None:
    encoder = json.JSONEncoder(default=_fields, ensure_ascii=False, check_circular=False)
    for document in documents:
        stream.write(encoder.encode(document) + "\n")


def _fields(item: Any) -> Any:
    """What `json` writes for each of our classes: the fields that are set."""
    if type(item) is Span:  # most items, so they are spared the loop below
        fields = {"start": item.start, "end": item.end, "label": item.label}
        if not item.label:  # a relation's ends need none
            del fields["label"]
        if item.score is not None:
            fields["score"] = item.score
        if item.chars is not None:
            fields["chars"] = item.chars
        if item.attributes is not None:
            fields["attributes"] = item.attributes
        return fields
    names = _DOCUMENT_FIELDS if type(item) is Document else item.__slots__
    fields = {name: value for name in names if (value := getattr(item, name)) is not None}
    if type(item) is Frame and not item.elsewhere:
        del fields["elsewhere"]
    elif type(item) is Relation:
        del fields["weight"]  # a matter of training, and no annotation
        if not item.label:
            del fields["label"]
    return fields


def _document(record: Record, unread: Unread) -> Document:
    _refuse_misplaced(record)
    _refuse_misspelt(record, ("labels",))
    text = optional(record, "text", str)
    labels = None if record.get("labels") is None else items(record, "labels", str)
    predicted = None if record.get("predicted") is None else items(record, "predicted", str)
    scores = optional(record, "label_scores", dict)
    scores = scores and {x: _probability(p, f"the score of {show(x)}") for x, p in scores.items()}
    name = records.identifier(record, "id") or ""
    if text is not None and "sentences" not in record:
        _refuse_misspelt(record, ("sentences",))
        return replace(
            from_text(text, name), labels=labels, predicted=predicted, label_scores=scores
        )
    sentences = []
    for number, sentence in enumerate(items(record, "sentences", dict), 1):
        try:
            sentences.append(_SentenceReader(sentence, text, unread).read())
        except InvalidRecord as error:
            raise InvalidRecord(f"in sentence {number}, {error}") from None
    return Document(name, sentences, text, labels, predicted, scores)


class _SentenceReader:
    """Checks each annotation against its sentence's tokens and its document's text."""

    def __init__(self, record: Record, text: str | None, unread: Unread) -> None:
        self.record, self.text, self.unread = record, text, unread
        self.tokens = items(record, "tokens", str)
        self.triggers = layer(record, "triggers", self.labelled_span)

    def read(self) -> Sentence:
        _refuse_misspelt(self.record, LAYERS)
        self.unread.fields(self.record, _FIELDS[Sentence])
        return Sentence(
            self.tokens,
            self.offsets(),
            triggers=self.triggers,
            entities=layer(self.record, "entities", self.labelled_span),
            frames=layer(self.record, "frames", self.frame),
            relations=layer(self.record, "relations", self.relation),
        )

    def offsets(self) -> list[tuple[int, int]] | None:
        pairs = optional(self.record, "offsets", list)
        if pairs is None:
            return None
        if len(pairs) != len(self.tokens):
            counts = f"{len(self.tokens)} tokens have {len(pairs)} offsets"
            raise InvalidRecord(f"{counts}. Give each token one pair.")
        return [self.characters(pair, "an offset") for pair in pairs]

    def characters(self, pair: Any, name: str) -> tuple[int, int]:
        if self.text is None:
            raise InvalidRecord(f'{name} points into a "text" that is missing. Add the text.')
        return records.interval(pair, len(self.text), name)

    def span(self, record: Record, label: str) -> Span:
        start, end = field(record, "start", int), field(record, "end", int)
        span = records.token_span(start, end, label, len(self.tokens))
        if len(record) == (3 if label else 2):  # nothing more, as in most
            return span
        self.unread.fields(record, _FIELDS[Span])
        pair = record.get("chars")
        chars = None if pair is None else self.characters(pair, '"chars"')
        return Span(start, end, label, _score(record), chars, _attributes(record))

    def labelled_span(self, record: Record) -> Span:
        return self.span(record, records.label(record, "label"))

    def frame(self, record: Record) -> Frame:
        predicate = field(record, "predicate", int)
        if not 0 <= predicate < len(self.tokens):
            problem = f"predicate {predicate} lies outside the {len(self.tokens)} tokens."
            raise InvalidRecord(f"{problem} Count tokens from 0 in each sentence.")
        _refuse_misspelt(record, ("arguments",))
        self.unread.fields(record, _FIELDS[Frame])
        arguments = layer(record, "arguments", self.labelled_span) or []
        lemma, sense = optional(record, "lemma", str), optional(record, "sense", str)
        elsewhere = optional(record, "elsewhere", int) or 0
        if elsewhere < 0:
            raise InvalidRecord(f'"elsewhere" is {elsewhere}. Make it a count of arguments.')
        trigger = self.trigger(record, predicate)
        return Frame(predicate, arguments, lemma, _score(record), trigger, sense, elsewhere)

    def trigger(self, frame: Record, predicate: int) -> int | None:
        index, triggers = optional(frame, "trigger", int), self.triggers or []
        if index is None:
            return None
        if not 0 <= index < len(triggers):
            problem = f'"trigger" is {index}, but there are {len(triggers)} "triggers".'
        elif not triggers[index].start <= predicate < triggers[index].end:
            problem = f'"trigger" is {index}, but that trigger does not hold predicate {predicate}.'
        else:
            return index
        raise InvalidRecord(f"{problem} Give the index of the frame's trigger, counted from 0.")

    def relation(self, record: Record) -> Relation:
        self.unread.fields(record, _FIELDS[Relation])
        ends = (field(record, end, dict) for end in ("head", "tail"))
        head, tail = (self.span(end, optional(end, "label", str) or "") for end in ends)
        return Relation(head, tail, optional(record, "label", str) or "", _score(record))


def _attributes(span: Record) -> Attributes | None:
    given = span.get("attributes")
    if type(given) is list and all(type(name) is str for name in given):
        given = dict.fromkeys(given, True)
    if given is None or (
        type(given) is dict
        and all(name and type(value) in (bool, str) for name, value in given.items())
    ):
        return given
    remedy = 'Write it like {"Negation": true, "Tense": "Past"}, or like ["Negation"].'
    raise InvalidRecord(f'"attributes" is {show(span["attributes"])}. {remedy}')


def _score(record: Record) -> float | None:
    score = record.get("score")
    return None if score is None else _probability(score, '"score"')


def _probability(value: Any, name: str) -> float:
    # Rounding can lift a model's probability just past 1.
    if not (type(value) in (int, float) and 0 <= value <= 1.001):
        raise InvalidRecord(f"{name} is {show(value)}. Make it a number from 0 to 1.")
    return float(value)


def _refuse_misplaced(record: Record) -> None:
    """Beside the text, a layer's offsets could count tokens or characters."""
    for name in LAYERS:
        match record.get(name):
            case [dict(), *_]:
                remedy = 'Move it into each of "sentences", beside the "tokens" that it counts.'
                raise InvalidRecord(
                    f'"{name}" is a field of a sentence, not of a document. {remedy}'
                )


def _refuse_misspelt(record: Record, names: tuple[str, ...]) -> None:
    """Fields of the user's own are only counted, but a misspelt layer would pass as unannotated."""
    for key in record:
        if key in _KNOWN or len(key) > 80:
            continue
        absent = [name for name in names if name not in record]
        if nearest := difflib.get_close_matches(key.lower(), absent, n=1, cutoff=0.7):
            raise InvalidRecord(f'there is no field "{key}". Did you mean "{nearest[0]}"?')
