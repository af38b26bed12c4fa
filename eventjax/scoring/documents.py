"""Scores every layer that the gold and the predictions share."""

from collections.abc import Callable, Sequence

from eventjax.document import Document, only_gold, only_predicted
from eventjax.scoring.calibration import calibration_error, outcomes
from eventjax.scoring.counts import Score
from eventjax.scoring.events import are_events, score_events
from eventjax.scoring.frames import score_frames
from eventjax.scoring.labels import score_labels
from eventjax.scoring.relations import score_relations
from eventjax.scoring.spans import score_entities, score_triggers

SCORERS: dict[str, Callable[[list[Document], list[Document]], Score]] = {
    "triggers": score_triggers,
    "entities": score_entities,
    "frames": score_frames,
    "relations": score_relations,
    "labels": score_labels,
}


def score(
    gold: list[Document], predicted: list[Document], layers: Sequence[str] | None = None
) -> dict[str, Score]:
    """One JSON-ready score object for each of `layers` (by default, all) that both sides have.

    Where documents list their `predicted` layers, those are no gold, and the rest no predictions.
    `events` counts as a layer: it is the triggers with the frames that lie on them.
    """
    gold, claimed = only_gold(gold), only_predicted(predicted)
    shared = {layer for layer in SCORERS if has_layer(gold, layer) and has_layer(claimed, layer)}
    scores = {}
    for layer in [*SCORERS, "events"] if layers is None else layers:
        if layer in shared:
            # Triggers that were only carried along still tell the frames of one word apart.
            found = only_predicted(predicted, also=["triggers"]) if layer == "frames" else claimed
            scores[layer] = SCORERS[layer](gold, found) | _calibration(gold, found, layer)
        elif layer == "events" and shared >= {"triggers", "frames"} and are_events(gold, claimed):
            scores[layer] = score_events(gold, claimed)
    return scores


def _calibration(gold: list[Document], predicted: list[Document], layer: str) -> Score:
    scores, right = outcomes(gold, predicted, layer)
    return {"calibration_error": calibration_error(scores, right)} if scores else {}


def has_layer(documents: list[Document], layer: str) -> bool:
    """Pairs that only wait for their labels are no annotation."""
    found = (getattr(holder, layer, None) for d in documents for holder in (d, *d.sentences))
    if layer == "relations":
        return any(pairs == [] or any(pair.label for pair in pairs or ()) for pairs in found)
    return any(annotations is not None for annotations in found)
