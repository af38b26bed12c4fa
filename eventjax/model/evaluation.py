"""A model's scores on annotated documents."""

import logging

from eventjax.document import Document, only_gold, without_layers
from eventjax.model.predictor import Predictor
from eventjax.scoring.counts import Score
from eventjax.scoring.documents import has_layer, score
from eventjax.scoring.predicates import score_predicates
from eventjax.scoring.tagged import seqeval_f1
from eventjax.tasks.spans import Spans
from eventjax.tasks.task import Task

log = logging.getLogger(__name__)


def evaluate(
    model: Predictor, documents: list[Document], min_score: float = 0.0
) -> dict[str, Score]:
    """Each layer's score with gold inputs; as LAYER_end_to_end, also with the model's own."""
    scores = {}
    for layer, task in model.layers.items():
        if has_layer(gold := task.gold(only_gold(documents)), layer):
            predicted = predict_layer(model, task, documents, min_score)
            scores[layer] = full_score(task, gold, predicted)
            if alone := end_to_end(model, task, gold, min_score):
                scores[f"{layer}_end_to_end"] = alone
                if "events" in alone:
                    scores["events"] = alone.pop("events")
    return scores


def predict_layer(
    model: Predictor, task: Task, documents: list[Document], min_score: float = 0.0
) -> list[Document]:
    """One layer, from the other layers and the anchors that the documents give."""
    if task.stage < 0:
        documents = [without_layers(d, [task.layer, *task.needs]) for d in documents]
    return model.predict(documents, min_score, [task.layer])


def end_to_end(
    model: Predictor, task: Task, gold: list[Document], min_score: float = 0.0
) -> Score | None:
    """The score when the model must find the task's anchors too; None if it cannot."""
    layers, stages = {task.layer, *task.needs}, model.stages()
    features = {layer for stage in stages if stage.task.layer in layers for layer in stage.reads}
    layers = (layers - features) | (features & model.layers.keys())  # gold, unless they are found
    earlier = (s.task for s in stages if s.task.layer != task.layer or s.task.stage < 0)
    finds_anchors = task.proposes or any(other.layer in layers for other in earlier)
    if task.stage < 0 or not task.takes_anchors or not finds_anchors:
        return None
    predicted = model.predict([without_layers(d, layers) for d in gold], min_score, layers)
    found = {"predicates": score_predicates(gold, predicted)} if task.layer == "frames" else {}
    scores = score(gold, predicted, [task.layer, "events"])
    return scores[task.layer] | found | ({"events": scores["events"]} if "events" in scores else {})


def full_score(task: Task, gold: list[Document], predicted: list[Document]) -> Score:
    """With the calibration error, and seqeval's F1 for spans."""
    gold, predicted, layer = task.for_scoring(gold), task.for_scoring(predicted), task.scored_as
    result = score(gold, predicted, [layer])[layer]
    if unseen := sorted(result["per_label"].keys() - task.public_labels()):
        log.info(f"Not learned by the model, so never predicted: {', '.join(unseen)}.")
    if not isinstance(task, Spans) or layer == "relations":
        return result
    metric = task.select_by if task.select_by.startswith("seqeval") else "seqeval_micro"
    return result | {
        "seqeval_f1": seqeval_f1(gold, predicted, layer, metric),
        "seqeval_metric": metric,
    }
