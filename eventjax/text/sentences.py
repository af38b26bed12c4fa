"""Finds where sentences start, from punctuation and from the layout of lines.

A blank line always ends a sentence. A single line break ends one too, unless it looks like the
work of wrapping; so hard-wrapped prose and files of one sentence a line both need no setting.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import regex

from eventjax.text import hindi
from eventjax.text.tokens import TITLES

MAX_TOKENS = 1000  # text without punctuation is cut here, so that no sentence outgrows a model

_STOP = regex.compile(r"[\p{Sentence_Terminal}…]")  # with the danda
_LINE_BREAK = regex.compile(r"\r\n|[\n\r\f\x85\u2028\u2029]")
_CLOSERS = frozenset([*"\"'\u2019”»)]}", "''"])
_PAUSES = frozenset(",;:")
_TITLES = frozenset(f"{title}." for title in TITLES.split())
_OPENER = regex.compile(
    "The|This|That|These|Those|There|It|He|She|They|We|I|You|His|Her|Their|Our"
    "|A|An|In|On|At|As|After|But|However|If|When"
)
_WRAP_WIDTHS = range(30, 161)


def sentence_starts(text: str, tokens: list[str], offsets: list[tuple[int, int]]) -> list[int]:
    """The index of each sentence's first token."""
    if "|" in text and not text.isascii():
        tokens = hindi.pipes_as_dandas(tokens)
    stops = set(_after_stops(tokens, offsets))
    starts = stops.copy()
    for lines in _paragraphs(text, offsets):
        for first in _unwrapped(lines, tokens, offsets, stops):
            starts.add(first)
            if tokens[first].isdigit() and tokens[first + 1 : first + 2] == ["."]:
                starts.discard(first + 2)  # "1." numbers an item; it is no sentence
    bounds = sorted(starts | {len(tokens)})
    return [i for start, end in pairwise(bounds) for i in range(start, end, MAX_TOKENS)]


def _after_stops(tokens: list[str], offsets: list[tuple[int, int]]) -> Iterator[int]:
    """The index after each stop that ends a sentence, and after the quotes that close on it."""

    def glued(index: int) -> bool:
        return index < len(tokens) and offsets[index - 1][1] == offsets[index][0]

    stops = {token for token in set(tokens) if _STOP.match(token[-1])} - _TITLES
    uses_danda = hindi.DANDA in stops
    for index, stop in enumerate(tokens):
        if stop not in stops:
            continue
        after = index + 1
        while glued(after) and tokens[after] in _CLOSERS:
            after += 1
        quoted = after > index + 1
        if after == len(tokens):
            yield after
        elif uses_danda and stop == "." and index and hindi.is_abbreviation(tokens[index - 1]):
            continue
        elif quoted and hindi.is_word(tokens[after]) and not stop[0].isalpha():
            if hindi.quotation_ends_sentence(tokens, index, after):
                yield after
        elif _ends_sentence(stop, tokens[after], quoted, glued(after)):
            yield after


def _ends_sentence(stop: str, following: str, quoted: bool, glued: bool) -> bool:
    if following in _PAUSES or _STOP.match(following):
        return False
    if stop[0].isalpha():  # an abbreviation: "the U.S. Army", but "the U.S. The"
        return bool(_OPENER.fullmatch(following))
    if stop == "." and glued:  # "REPORT.DOC", but "fell.Dams"
        return following.istitle() and len(following) > 1
    if quoted or stop.startswith(("..", "…")):  # '"Run!" she said', "and... then"
        return not following[0].islower()
    return True


def _paragraphs(text: str, offsets: list[tuple[int, int]]) -> Iterator[list[range]]:
    """Each paragraph's lines, as ranges of tokens."""
    # How many line breaks stand before each token that has any.
    breaks = Counter(bisect_left(offsets, match.span()) for match in _LINE_BREAK.finditer(text))
    lines: list[range] = []
    for first, stop in pairwise(sorted({0, *breaks, len(offsets)})):
        lines.append(range(first, stop))
        if breaks[stop] > 1 or stop == len(offsets):
            yield lines
            lines = []


def _unwrapped(
    lines: list[range], tokens: list[str], offsets: list[tuple[int, int]], stops: set[int]
) -> Iterator[int]:
    """The first tokens of those lines of a paragraph that do not continue the line before."""
    lengths = [offsets[line[-1]][1] - offsets[line[0]][0] for line in lines]
    width = max(lengths)
    # A full line had no room for the next word; the slack allows for wrapping by hand.
    full = [
        length + len(tokens[line.stop]) >= 0.8 * width
        for line, length in zip(lines[:-1], lengths, strict=False)
    ]
    punctuated = not stops.isdisjoint(range(lines[0].start + 1, lines[-1].stop + 1))
    wrapped = punctuated and width in _WRAP_WIDTHS and 2 * sum(full) >= len(full)

    first = lines[0].start
    yield first
    for line, was_full in zip(lines[1:], full, strict=True):
        # A small letter is telling only from a writer who uses capitals.
        runs_on = tokens[line.start][0].islower() and not tokens[first][0].islower()
        if not (runs_on or (wrapped and was_full)):
            first = line.start
            yield first
