"""DEEB-RNN's attention: how much of it falls on triggers, and how it lies over the text."""

import random
from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from eventjax.document import Attention, Document, Sentence
from eventjax.reports.quoting import shorten

DOCUMENTS, SENTENCES, TOKENS = 3, 15, 100  # shown at most

Attended = list[tuple[Document, Attention]]
Softmax = list[tuple[float, bool]]  # its weights, each with whether it is a target's


class Share(NamedTuple):
    """The mean share of attention that falls on targets, and what an even spread would give."""

    attention: float
    uniform: float


class Word(NamedTuple):
    text: str
    attention: float
    shade: float  # 1 for the most attended of its sentence
    is_trigger: bool


class Line(NamedTuple):
    attention: float
    shade: float  # 1 for the most attended of its document
    words: list[Word]


def shares(attended: Attended, skips_punctuation: bool = False) -> dict[str, Share]:
    """On trigger words, in sentences that have one; on those sentences, in their documents."""
    words: list[Softmax] = []
    sentences: list[Softmax] = []
    for document, attention in attended:
        sentences.append([])
        for sentence, (beta, alphas) in zip(document.sentences, attention, strict=True):
            triggers = _trigger_words(sentence)
            sentences[-1].append((beta, bool(triggers)))
            read = [(i, alpha) for i, alpha in enumerate(alphas) if alpha or not skips_punctuation]
            words.append([(alpha, i in triggers) for i, alpha in read])
    found_shares = {"words": _share(words), "sentences": _share(sentences)}
    return {name: share for name, share in found_shares.items() if share}


def shown_documents(attended: Attended) -> Iterator[tuple[Document, list[Line]]]:
    """A seeded few, of those with a trigger if any has one."""
    eventful = [item for item in attended if any(s.triggers for s in item[0].sentences)] or attended
    for document, attention in random.Random(0).sample(eventful, min(len(eventful), DOCUMENTS)):
        peak = max((beta for beta, _ in attention), default=0) or 1
        opening = zip(document.sentences[:SENTENCES], attention, strict=False)
        lines = [Line(beta, beta / peak, _words(s, alphas)) for s, (beta, alphas) in opening]
        yield document, lines


def _share(groups: list[Softmax]) -> Share | None:
    hits = [([weight for weight, hit in group if hit], len(group)) for group in groups]
    found = [(sum(weights), len(weights) / size) for weights, size in hits if weights]
    return Share(*map(fmean, zip(*found, strict=True))) if found else None


def _words(sentence: Sentence, alphas: list[float]) -> list[Word]:
    triggers, peak = _trigger_words(sentence), max(alphas, default=0) or 1
    words = [
        Word(shorten(token), alpha, alpha / peak, index in triggers)
        for index, (token, alpha) in enumerate(zip(sentence.tokens[:TOKENS], alphas, strict=False))
    ]
    return words + [Word("…", sum(alphas[TOKENS:]), 0, False)] * (len(alphas) > TOKENS)


def _trigger_words(sentence: Sentence) -> set[int]:
    return {index for span in sentence.triggers or () for index in range(span.start, span.end)}
