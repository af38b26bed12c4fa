"""Tags to spans and back."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain, zip_longest

from eventjax.document import Span

OUTSIDE = frozenset({"O", "o", "0", "_", "-", ""})
STACK = "|"  # between the tags of a token that lies in several spans
MAX_STACK = 100  # each one costs a pass over the sentence
UNTYPED = "SPAN"  # the label of a bare B or I

_PREFIXED = re.compile(r"([BIMELSU])(?:[-_](.+))?", re.IGNORECASE)
_NAME = re.compile(r"(?=.*[^\W\d_])[^=*]{1,100}|\d+")  # of a label with no prefix, or a class
MIN_OUTSIDE = 0.2  # of tags with no prefix; parts of speech and words leave no token outside

Step = tuple[str, str]  # a tag's prefix and label

# Spans are immutable, slow to build and much repeated in a corpus, so readers share them.
shared_span = lru_cache(maxsize=2**16, typed=True)(Span)


class TagError(ValueError):
    """A tag that does not fit its file, and where it first occurs."""

    def __init__(self, problem: str, sentence: int, token: int) -> None:
        super().__init__(problem)
        self.sentence, self.token = sentence, token


def is_tag(word: str) -> bool:
    """Whether a word is evidently a tag: O, or a prefix and a label."""
    return word in ("O", "o") or (len(word) > 2 and _PREFIXED.fullmatch(word) is not None)


def are_tags(cells: Mapping[str, int]) -> bool:
    """Whether a column, given as how often it has each value, is plainly tags.

    Either most are O or have a prefix, or they are names and many tokens have none.
    """
    total = sum(cells.values())
    outside = sum(cells.get(mark, 0) for mark in OUTSIDE)
    labels = {cell: n for cell, n in cells.items() if cell.strip() not in OUTSIDE}
    if any(" " in cell and all(map(is_tag, cell.split())) for cell in map(str.strip, labels)):
        return False  # a sentence's tags in one cell
    firsts = Counter[bool]()
    for cell, number in labels.items():
        first = cell.partition(STACK)[0].strip()
        firsts[first == "O" or _PREFIXED.fullmatch(first) is not None] += number
    if firsts[True] >= firsts[False]:
        return True
    named = all(map(_NAME.fullmatch, labels))
    return named and (outside >= MIN_OUTSIDE * total or total == 1)


def to_spans(sentences: Sequence[Sequence[str]]) -> list[list[Span]]:
    """The spans in each sentence of one file, tagged in IOB1, BIO, BIOES, BILOU or with no prefix.

    It takes the whole file to tell whether `E-mail` ends a span or is a label with no prefix.
    """
    written = Counter(chain.from_iterable(sentences))
    if not are_tags(written):
        others = [cell for cell in written if cell not in OUTSIDE and not is_tag(cell)]
        others = others or [cell for cell in written if " " in cell]
        shown = ", ".join(repr(cell[:40]) for cell in others[:3])
        remedy = "Pick a column of B-LABEL, I-LABEL and O with --label-column."
        raise _error(f"values such as {shown} are not tags. {remedy}", sentences, others[0])
    stacks = {tag: [part.strip() for part in tag.split(STACK)] for tag in written}
    tags = dict.fromkeys(part for parts in stacks.values() for part in parts if part not in OUTSIDE)
    prefixed = _have_prefixes(list(tags))
    for tag, parts in stacks.items():
        if problem := _problem(parts, prefixed):
            raise _error(problem, sentences, tag)

    steps = {tag: _step(tag) if prefixed else ("S", tag) for tag in tags}
    return [
        [
            span
            for layer in zip_longest(*map(stacks.__getitem__, sentence), fillvalue="O")
            for span in _decode(map(steps.get, layer))
        ]
        for sentence in sentences
    ]


def from_bio(tags: Iterable[str]) -> list[Span]:
    """The inverse of `to_bio`. As in conlleval, an I that continues nothing begins a span."""
    return _decode(None if tag == "O" else (tag[0], tag[2:]) for tag in tags)


def to_bio(spans: Sequence[Span], length: int) -> list[str]:
    """One tag a token, for the spans that `flatten` keeps."""
    tags = ["O"] * length
    for span in flatten(spans):
        tags[span.start : span.end] = [f"I-{span.label}"] * (span.end - span.start)
        tags[span.start] = f"B-{span.label}"
    return tags


def to_stacks(spans: Sequence[Span], length: int) -> list[str]:
    """BIO that loses nothing: a token in several spans has all their tags, as in `I-X|B-Y`."""
    layers: list[list[str]] = []
    remaining = Counter(spans)
    while remaining:
        if len(layers) == MAX_STACK:
            raise ValueError(f"more than {MAX_STACK} spans overlap")
        kept = flatten(list(remaining))
        layers.append(to_bio(kept, length))
        remaining -= Counter(kept)
    stacks = [[layer[index] for layer in layers] for index in range(length)]
    for stack in stacks:
        while stack and stack[-1] == "O":
            stack.pop()
    return [STACK.join(stack) or "O" for stack in stacks]


def flatten(spans: Sequence[Span]) -> list[Span]:
    """The spans that BIO can hold, in order. The earliest, then longest, then first listed wins."""
    kept, end = [], 0
    for span in sorted(spans, key=outermost_first):
        if span.start >= end:
            kept.append(span)
            end = span.end
    return kept


def outermost_first(span: Span) -> tuple[int, int]:
    """The sort key that puts each span before those inside it."""
    return span.start, -span.end


def _error(problem: str, sentences: Sequence[Sequence[str]], tag: str) -> TagError:
    index = next(i for i, sentence in enumerate(sentences) if tag in sentence)
    return TagError(problem, index, sentences[index].index(tag))


def _have_prefixes(tags: list[str]) -> bool:
    prefixes = {match[1].upper() if (match := _PREFIXED.fullmatch(tag)) else None for tag in tags}
    return bool(prefixes & {"B", "I"}) or prefixes <= {"S", "U"}


def _problem(stack: list[str], prefixed: bool) -> str | None:
    if len(stack) > MAX_STACK:
        return f"a token has {len(stack)} tags, and the limit is {MAX_STACK}. Use JSONL spans."
    for tag in (tag for tag in stack if tag not in OUTSIDE):
        if prefixed and not _PREFIXED.fullmatch(tag):
            return (
                f"the tag {tag[:80]!r} has no prefix, but others do. Write B-LABEL, I-LABEL or O."
            )
        if tag.isdigit() and tag != "1":  # a column of 0 and 1 explains itself
            return f"the tag {tag[:80]} is a number, which hides where spans begin. Use tag names."
    return None


def _step(tag: str) -> Step:
    return tag[0].upper(), tag[2:] or UNTYPED


def _decode(steps: Iterable[Step | None]) -> list[Span]:
    """One rule reads every scheme: an inner or last tag joins an open span of its label."""
    spans = []
    start, label = 0, None
    for index, step in enumerate(chain(steps, [None])):
        if label is not None and (step is None or step[0] in "BSU" or step[1] != label):
            spans.append(Span(start, index, label))
            label = None
        if step is None:
            continue
        if label is None:
            start, label = index, step[1]
        if step[0] in "ELSU":
            spans.append(Span(start, index + 1, label))
            label = None
    return spans
