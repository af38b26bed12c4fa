"""What a report calls things, by layer."""

from typing import NamedTuple


class Wording(NamedTuple):
    subject: str
    things: str  # what is counted as right or wrong
    places: str  # where they are found, and what the interval resamples
    decision: str  # what accuracy is a share of
    matrix: str  # the confusion matrix's title
    nothing: str  # its last row and column


_SPANS = "sentences", "token", "Spans by label", "(no span)"

WORDING = {
    "triggers": Wording("event triggers", "triggers", *_SPANS),
    "entities": Wording("entities", "entities", *_SPANS),
    "frames": Wording("semantic roles", "arguments", *_SPANS),
    "relations": Wording("relations", "relations", "sentences", "pair", "Pairs by label", "Other"),
    "labels": Wording(
        "document types", "labels", "documents", "label", "Documents by label", "(no label)"
    ),
}
