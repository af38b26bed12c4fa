"""Spans that overlap, as several levels of BIO tags.

Each label has a home level, away from the labels that it overlaps. A span that finds its home
taken goes to the next level that has room.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations

from eventjax.document import Span
from eventjax.text.tags import flatten

NESTED_SHARE = 0.03  # of spans that one level loses, below which a corpus counts as flat
RARE_SHARE = 0.005  # of spans, which are not worth a further level
MOST_HOMES, MOST_LEVELS = 3, 8


def plan_levels(examples: Sequence[Sequence[Span]]) -> tuple[int, dict[str, int]]:
    """How many levels these examples' spans need, and each label's home."""
    distinct = [_distinct(spans) for spans in examples]
    total = sum(map(len, distinct))
    if sum(len(flatten(spans)) for spans in distinct) >= (1 - NESTED_SHARE) * total:
        return 1, {}
    homes = _homes(distinct)
    for levels in range(max(2, max(homes.values()) + 1), MOST_LEVELS + 1):
        placed = sum(len(level) for spans in distinct for level in place(spans, levels, homes))
        if placed >= (1 - RARE_SHARE) * total:
            break
    return levels, homes


def place(spans: Sequence[Span], levels: int, homes: Mapping[str, int]) -> list[list[Span]]:
    """The spans of each level, which do not overlap. One that finds no room is left out.

    The shortest choose first, so that a span's level does not depend on what lies around it.
    """
    if levels == 1:
        return [flatten(spans)]
    placed: list[list[Span]] = [[] for _ in range(levels)]
    for span in sorted(_distinct(spans), key=lambda s: (s.end - s.start, s.start, s.label)):
        home = homes.get(span.label, 0)
        for level in placed[home:] + placed[:home]:
            if not any(_overlap(span, other) for other in level):
                level.append(span)
                break
    return placed


def _homes(examples: list[list[Span]]) -> dict[str, int]:
    """Greedy graph colouring: the commonest labels first, each where it overlaps least."""
    counts = Counter(span.label for spans in examples for span in spans)
    overlaps = Counter(
        frozenset([one.label, other.label])
        for spans in examples
        for one, other in combinations(spans, 2)
        if _overlap(one, other)
    )
    homes: dict[str, int] = {}
    for label, count in sorted(counts.items(), key=lambda item: (-item[1], item[0])):
        clashes = [0] * MOST_HOMES
        for other, home in homes.items():
            clashes[home] += overlaps[frozenset([label, other])]
        bearable = max(min(clashes), NESTED_SHARE * count)
        homes[label] = next(level for level, n in enumerate(clashes) if n <= bearable)
    return homes


def _distinct(spans: Sequence[Span]) -> list[Span]:
    return list({(span.start, span.end, span.label): span for span in spans}.values())


def _overlap(one: Span, other: Span) -> bool:
    return one.start < other.end and other.start < one.end
