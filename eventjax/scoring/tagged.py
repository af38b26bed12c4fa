"""seqeval's figures and report, over all the spans.

seqeval is imported where it is used, because it imports scikit-learn.
"""

from collections import Counter
from contextlib import AbstractContextManager
from warnings import catch_warnings

from eventjax.document import Document
from eventjax.scoring.alignment import Pair, align
from eventjax.scoring.mentions import Mention, argument_pieces, both_sides, frame_numbers

SEQEVAL_METRICS = ("seqeval_micro", "seqeval_macro", "seqeval_strict_micro", "seqeval_strict_macro")

Tags = list[str]


def seqeval_f1(gold: list[Document], predicted: list[Document], layer: str, name: str) -> float:
    """The F1 that `name`, one of SEQEVAL_METRICS, stands for; 0 if there are no spans at all."""
    from seqeval.metrics import f1_score
    from seqeval.scheme import IOB2

    if name not in SEQEVAL_METRICS:
        raise ValueError(f"{name!r} is not one of {SEQEVAL_METRICS}")
    tags = _seqeval_input(align(gold, predicted, layer), layer)
    if tags is None:
        return 0.0
    mode = {"mode": "strict", "scheme": IOB2} if "strict" in name else {}
    with _quietly():
        return float(f1_score(*tags, average=name.rpartition("_")[2], zero_division=0, **mode))


def seqeval_report(pairs: list[Pair], layer: str) -> str:
    from seqeval.metrics import classification_report

    tags = _seqeval_input(pairs, layer)
    if tags is None:
        return "There are no spans, gold or predicted.\n"
    with _quietly():
        return classification_report(*tags, digits=4, zero_division=0)


def _quietly() -> AbstractContextManager:
    """Newer NumPy warns of how seqeval appends its counts, which no user can change."""
    return catch_warnings(action="ignore", category=FutureWarning)


def seqeval_sides(pairs: list[Pair], layer: str) -> tuple[list[Mention], list[Mention]]:
    """Gold and predicted spans as seqeval counts them: each piece of an argument is one."""
    if layer != "frames":
        return both_sides(pairs, layer)
    gold: list[Mention] = []
    predicted: list[Mention] = []
    for index, pair in enumerate(pairs):
        where, (expected, found) = (index, pair.has_characters), frame_numbers(pair, layer)
        gold += (mention for mention, _ in argument_pieces(pair.gold, *where, expected))
        predicted += (mention for mention, _ in argument_pieces(pair.predicted, *where, found))
    return gold, predicted


def _seqeval_input(pairs: list[Pair], layer: str) -> tuple[list[Tags], list[Tags]] | None:
    """None if there are no spans, on which seqeval gives NaN or raises.

    Each span is a sequence of one token, since a row of tags would hide those that overlap.
    """
    expected, found = map(Counter, seqeval_sides(pairs, layer))
    gold, predicted = [], []
    for mention, count in (expected | found).items():
        for copy in range(count):
            gold.append([f"B-{mention.label}" if copy < expected[mention] else "O"])
            predicted.append([f"B-{mention.label}" if copy < found[mention] else "O"])
    return (gold, predicted) if gold else None
