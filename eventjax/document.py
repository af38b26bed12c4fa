"""Documents and their annotations: what every reader, model, scorer and writer exchanges.

A layer that is None is unannotated; an empty list is annotated, with nothing in it.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace

from eventjax.errors import UserError

MAX_SENTENCE_TOKENS = 10_000

Attention = list[tuple[float, list[float]]]  # a model's, on each sentence and on its words


@dataclass(frozen=True, slots=True)
class Span:
    """Tokens `start` up to, but not including, `end` of one sentence."""

    start: int
    end: int
    label: str = ""
    score: float | None = None  # a prediction's probability
    chars: tuple[int, int] | None = None  # into Document.text, if annotated on raw text


@dataclass(slots=True)
class Frame:
    """One predicate and its roles. V, C-X and R-X are arguments like any other."""

    predicate: int
    arguments: list[Span] = field(default_factory=list)
    lemma: str | None = None
    # If a model found the predicate, its probability. Stored runs know their data by its repr.
    score: float | None = field(default=None, repr=False)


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
