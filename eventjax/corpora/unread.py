"""Counts the annotation that a read leaves out, and tells the user."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from eventjax.corpora.brief import brief
from eventjax.text.tags import OUTSIDE

log = logging.getLogger(__name__)

MAX_KINDS = 12  # in one line

# What can become of an event's argument.
KEPT = "kept"
ELSEWHERE = "outside their trigger's sentence"
UNDEFINED = "whose words are not found"
UNLINKED = "linked to no event"

# Names that say where a text comes from, and not what is in it.
_METADATA = re.compile(
    r"(.*[\W_])?(id|idx|index|key|url|date|time|timestamp|hash)|(doc|sent|rev|gu|uu)id"
    r"|title|source|author|lang|language|meta|metadata|split|corpus|dataset|year|file(name)?|text"
    r"|unnamed: \d+",
    re.IGNORECASE,
)
_LABELS = re.compile(r"label|class|categor|tag", re.IGNORECASE)  # as in label_id


@dataclass
class Unread:
    """One is shared by all the files of a read."""

    counts: Counter[str] = field(default_factory=Counter)
    arguments: Counter[str] = field(default_factory=Counter)  # by what became of them

    def count(self, what: str, number: int = 1) -> None:
        if number:
            self.counts[what] += number

    def fields(self, record: Mapping[str, Any], known: Set[str]) -> None:
        """Counts the values of a JSON object's other fields."""
        if not record.keys() <= known:
            for key, value in record.items():
                if key not in known and not _is_metadata(key):
                    self.count(f"the field {brief(key)}", _size(value))

    def column(self, index: int, cells: Iterable[str], name: str = "") -> None:
        """Counts the filled cells of a column, which may have a header."""
        if not _is_metadata(name):
            what = f"the column {brief(name)}" if name else f"column {index + 1}"
            empty = OUTSIDE - {"0"} if name else OUTSIDE  # under a header, 0 may be a class
            self.count(what, sum(cell not in empty for cell in cells))

    def report(self, origin: object) -> None:
        fates = self.arguments
        if causes := [f"{fates[f]:,} {f}" for f in (ELSEWHERE, UNDEFINED, UNLINKED) if fates[f]]:
            share = f"{fates.total() - fates[KEPT]:,} of {fates.total():,}"
            log.warning(f"{origin}: {share} event arguments are left out: {', '.join(causes)}.")
        if kinds := [f"{what} ({number:,})" for what, number in self.counts.most_common()]:
            more = f", and {len(kinds) - MAX_KINDS:,} more" if len(kinds) > MAX_KINDS else ""
            log.warning(f"{origin}: left unread: {', '.join(kinds[:MAX_KINDS])}{more}.")


@lru_cache(maxsize=1024)
def _is_metadata(name: str) -> bool:
    return bool(_METADATA.fullmatch(name)) and not _LABELS.search(name)


def _size(value: Any) -> int:
    """How many annotations a value holds. Lists may be grouped, by sentence or by type."""
    if type(value) is dict:
        return sum(map(_size, value.values()))
    if type(value) is list:
        return sum(_size(item) if _is_group(item) else 1 for item in value)
    return int(value not in (None, ""))


def _is_group(item: Any) -> bool:
    return type(item) is list and all(type(part) in (list, dict) for part in item)
