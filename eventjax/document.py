"""Documents and their annotations: what every reader, model, scorer and writer exchanges.

A layer that is None is unannotated; an empty list is annotated, with nothing in it.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from eventjax import display
from eventjax.errors import UserError

MAX_SENTENCE_TOKENS = 10_000
SENTENCE_LAYERS = ("triggers", "entities", "frames", "relations")
LAYERS = (*SENTENCE_LAYERS, "labels")

Attributes = dict[str, bool | str]
Attention = list[tuple[float, list[float]]]  # a model's, on each sentence and on its words


@dataclass(frozen=True, slots=True)
class Span:
    """Tokens `start` up to, but not including, `end` of one sentence."""

    start: int
    end: int
    label: str = ""
    score: float | None = None  # a prediction's probability
    chars: tuple[int, int] | None = None  # into Document.text, if annotated on raw text
    # Such as {"Negation": True, "Tense": "Past"}. An attribute that is absent is false.
    attributes: Attributes | None = field(default=None, hash=False, repr=False)


@dataclass(slots=True)
class Frame:
    """One predicate and its roles. V, C-X and R-X are arguments like any other."""

    predicate: int
    arguments: list[Span] = field(default_factory=list)
    lemma: str | None = None
    # If a model found the predicate, its probability. Stored runs know their data by its repr.
    score: float | None = field(default=None, repr=False)
    trigger: int | None = field(default=None, repr=False)  # its index in the sentence's triggers
    sense: str | None = field(default=None, repr=False)  # such as attack.01
    elsewhere: int = field(default=0, repr=False)  # how many arguments lie in other sentences


@dataclass(frozen=True, slots=True)
class Relation:
    """A directed link; in Cause-Effect the head is the cause."""

    head: Span
    tail: Span
    label: str = ""
    score: float | None = None
    weight: float = 1.0  # in training: less for a pair that a model, not a person, labelled


@dataclass(slots=True)
class Sentence:
    tokens: list[str]
    offsets: list[tuple[int, int]] | None = None  # each token's characters in Document.text
    triggers: list[Span] | None = None
    entities: list[Span] | None = None
    frames: list[Frame] | None = None
    relations: list[Relation] | None = None


@dataclass(slots=True)
class Document:
    id: str
    sentences: list[Sentence]
    text: str | None = None
    labels: list[str] | None = None
    predicted: list[str] | None = None  # the layers that a model wrote
    label_scores: dict[str, float] | None = None  # a model's probability of each label

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        return display.as_html(self)


def trigger_of(frame: Frame, sentence: Sentence) -> Span | None:
    """The trigger that a frame names, or else the first that holds its predicate."""
    triggers = sentence.triggers or []
    named = triggers[frame.trigger : frame.trigger + 1] if frame.trigger is not None else []
    return next((t for t in named + triggers if t.start <= frame.predicate < t.end), None)


def with_triggers(sentence: Sentence, triggers: list[Span] | None) -> Sentence:
    """A copy with other triggers, in which no frame names one by its old index.

    A frame names the new trigger that has the bounds and label of its old one, or else none.
    """
    frames = sentence.frames
    if frames and any(frame.trigger is not None for frame in frames):
        new = {(t.start, t.end, t.label): index for index, t in enumerate(triggers or ())}
        old: dict[int | None, Span] = dict(enumerate(sentence.triggers or ()))
        numbers = {index: new.get((t.start, t.end, t.label)) for index, t in old.items()}
        frames = [replace(frame, trigger=numbers.get(frame.trigger)) for frame in frames]
    return replace(sentence, triggers=triggers, frames=frames)


def check_lengths(document: Document, origin: object) -> None:
    for number, sentence in enumerate(document.sentences, 1):
        if len(sentence.tokens) > MAX_SENTENCE_TOKENS:
            raise UserError(
                f"{origin}: sentence {number} of document {document.id!r} has "
                f"{len(sentence.tokens):,} tokens, and the limit is {MAX_SENTENCE_TOKENS:,}. "
                "Split it: in columns, a blank line ends a sentence."
            )


def map_sentences(
    documents: list[Document], change: Callable[[Sentence], Sentence]
) -> list[Document]:
    """Copies of the documents, with each sentence changed in turn."""
    return [replace(d, sentences=list(map(change, d.sentences))) for d in documents]


def sentences_of(documents: Iterable[Document]) -> Iterator[Sentence]:
    return (sentence for document in documents for sentence in document.sentences)


def count_sentences(documents: Iterable[Document]) -> int:
    return sum(len(document.sentences) for document in documents)


def layers_of(documents: Iterable[Document]) -> set[str]:
    """The layers with which any of the documents is annotated."""
    holders = [holder for document in documents for holder in (document, *document.sentences)]
    return {name for name in LAYERS if any(getattr(h, name, None) is not None for h in holders)}


def without_layers(document: Document, layers: Collection[str]) -> Document:
    """A copy that is not annotated with those layers."""
    blanks: dict[str, Any] = {layer: None for layer in SENTENCE_LAYERS if layer in layers}
    sentences = [replace(sentence, **blanks) for sentence in document.sentences]
    if "triggers" in layers:
        sentences = [with_triggers(s, None) if s.frames else s for s in sentences]
    if "labels" in layers:
        return replace(document, sentences=sentences, labels=None, label_scores=None)
    return replace(document, sentences=sentences)


def mark_predicted(documents: Iterable[Document], layer: str) -> list[Document]:
    """Copies that add `layer` to those which a model wrote."""
    return [
        replace(d, predicted=list(dict.fromkeys([*(d.predicted or ()), layer]))) for d in documents
    ]


def only_gold(documents: Iterable[Document]) -> list[Document]:
    """Without the layers that a model wrote."""
    return [
        d if d.predicted is None else replace(without_layers(d, d.predicted), predicted=None)
        for d in documents
    ]


def only_predicted(documents: Iterable[Document], also: Collection[str] = ()) -> list[Document]:
    """Only the layers that a model wrote, and `also`. A document with no mark keeps all."""
    return [
        d if d.predicted is None else without_layers(d, set(LAYERS).difference(d.predicted, also))
        for d in documents
    ]


def as_gold(document: Document) -> Document:
    """A copy whose predicted layers count as annotation."""
    return replace(document, predicted=None)
