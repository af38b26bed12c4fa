"""What a corpus holds, and what in it will limit a model or flatter its score."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, compress
from math import ceil
from typing import TYPE_CHECKING, Any

from eventjax.document import LAYERS, Document, Sentence, Span, sentences_of
from eventjax.text.tags import flatten

if TYPE_CHECKING:
    from eventjax.features.vectors import Vectors

Description = dict[str, Any]  # ready for JSON

MISSING_WORDS_SHOWN = 10
NO_LABEL = "(none)"  # counts pairs that wait for a label, and documents annotated with none
_PERCENTILES = {"min": 0, "median": 50, "p95": 95, "max": 100}


def describe(splits: Mapping[str, list[Document]], vectors: "Vectors | None" = None) -> Description:
    """Figures for each split, and for each pair of splits what they have in common."""
    words = {name: _count_words(documents) for name, documents in splits.items()}
    texts = {name: _count_texts(documents) for name, documents in splits.items()}
    labels = {name: _count_labels(documents) for name, documents in splits.items()}
    described = {}
    for name, documents in splits.items():
        sentences = list(sentences_of(documents))
        described[name] = figures = {
            **_sizes(documents, sentences),
            "distinct_words": len(words[name]),
            "repeated": {unit: seen.total() - len(seen) for unit, seen in texts[name].items()},
            "labels": {layer: dict(counts.most_common()) for layer, counts in labels[name].items()},
            "beyond_bio": _count_beyond_bio(sentences),
        }
        if name != "train" and "train" in splits:
            figures["unseen_tokens"] = words[name].total() - _shared(words[name], words["train"])
            figures["unseen_labels"] = _unseen_labels(labels[name], labels["train"])
        if vectors is not None:
            figures["vectors"] = _coverage(words[name], vectors)
    overlap = {
        f"{second} in {first}": {
            unit: _shared(seen, texts[first][unit]) for unit, seen in texts[second].items()
        }
        for first, second in combinations(splits, 2)
    }
    return {"splits": described, "overlap": overlap}


def _sizes(documents: list[Document], sentences: list[Sentence]) -> Description:
    lengths = sorted(len(sentence.tokens) for sentence in sentences) or [0]
    ranks = {name: max(ceil(len(lengths) * p / 100), 1) for name, p in _PERCENTILES.items()}
    return {
        "documents": len(documents),
        "sentences": len(sentences),
        "tokens": sum(lengths),
        "predicates": sum(len(sentence.frames or ()) for sentence in sentences),
        "sentence_length": {name: lengths[rank - 1] for name, rank in ranks.items()},
    }


def _count_words(documents: list[Document]) -> Counter[str]:
    return Counter(token for d in documents for s in d.sentences for token in s.tokens)


def _count_texts(documents: list[Document]) -> dict[str, Counter[Any]]:
    """Documents and sentences by their tokens alone: a copy may have other labels."""
    texts = [[tuple(s.tokens) for s in document.sentences if s.tokens] for document in documents]
    return {
        "documents": Counter(tuple(text) for text in texts if text),
        "sentences": Counter(sentence for text in texts for sentence in text),
    }


def _count_labels(documents: list[Document]) -> dict[str, Counter[str]]:
    counts: dict[str, Counter[str]] = {layer: Counter() for layer in LAYERS}
    for document in documents:
        if document.labels is not None:
            counts["labels"].update(document.labels or [NO_LABEL])
        for sentence in document.sentences:
            counts["relations"].update(pair.label or NO_LABEL for pair in sentence.relations or ())
            for layer, spans in _taggings(sentence):
                counts[layer].update(span.label for span in spans)
    return {layer: counted for layer, counted in counts.items() if counted}


def _count_beyond_bio(sentences: list[Sentence]) -> dict[str, int]:
    """Spans that overlap another: they are scored, but a tagger cannot learn or find them."""
    lost: Counter[str] = Counter()
    for sentence in sentences:
        for layer, spans in _taggings(sentence):
            lost[layer] += len(spans) - len(flatten(spans))
    return dict(lost)


def _taggings(sentence: Sentence) -> Iterator[tuple[str, Sequence[Span]]]:
    """Each group of spans that one row of tags must hold, with its layer."""
    for layer in ("triggers", "entities"):
        if spans := getattr(sentence, layer):
            yield layer, spans
    for frame in sentence.frames or ():
        yield "frames", frame.arguments


def _unseen_labels(
    labels: dict[str, Counter[str]], train: dict[str, Counter[str]]
) -> dict[str, list[str]]:
    return {
        layer: sorted(unseen)
        for layer, counts in labels.items()
        if (unseen := set(counts).difference(train.get(layer, ()), [NO_LABEL]))
    }


def _shared(counts: Counter[Any], other: Counter[Any]) -> int:
    """How many occurrences are of something that `other` has too."""
    return sum(count for item, count in counts.items() if item in other)


def _coverage(words: Counter[str], vectors: "Vectors") -> Description:
    """The shares, from 0 to 1, that have a vector, and the commonest words that have none."""
    _, found = vectors.lookup(list(words))
    missing = Counter(dict(compress(words.items(), ~found)))
    return {
        "tokens": 1 - missing.total() / max(words.total(), 1),
        "words": 1 - len(missing) / max(len(words), 1),
        "missing": dict(missing.most_common(MISSING_WORDS_SHOWN)),
    }
