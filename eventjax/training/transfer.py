"""`init_from`: starting from another run's weights, on data with other words and labels."""

from typing import Any

import jax
import numpy as np
from flax.traverse_util import flatten_dict, unflatten_dict

from eventjax.components import Config
from eventjax.errors import UserError
from eventjax.features.featuriser import FeatureSettings
from eventjax.layers.compute import Compute
from eventjax.model.assembly import build_network
from eventjax.model.model import Model
from eventjax.model_folder import open_model

# Of a network's settings, these and the floats (its rates) leave its weights' meaning unchanged.
_FREE = ("prior_bias", "tune_recall")
_FEATURES = ("tune_vectors", "word_size", "lowercase", "characters", "entities", "doc2vec")


def open_source(config: Config, features: FeatureSettings) -> Model | None:
    """The model to start from, if there is one and its weights mean the same under this config."""
    if not (name := features.init_from):
        return None
    folder, manifest = open_model(name)
    theirs = Config(manifest.get("settings", {}), allowed=())
    for field in "model", "task":
        _require_same(name, field, theirs.values.get(field), config[field])
    source = Model.read(folder, theirs)
    network = Config(config.values)
    build_network(network, source.tasks, source.featuriser, Compute())
    for field, value in network.resolved.items():
        if not isinstance(value, float) and field not in _FREE:
            _require_same(name, field, theirs.resolved.get(field, value), value)
    for field in _FEATURES:
        _require_same(
            name, field, getattr(source.featuriser.settings, field), getattr(features, field)
        )
    vectors, own = features.given_vectors, source.featuriser.vectors
    if vectors and (own is None or own.fingerprint != vectors.fingerprint):
        raise UserError(
            f"init_from {name} was not trained with the vectors {features.vectors}. "
            "Leave `vectors` empty, to go on with its own."
        )
    was, now = source.featuriser.transformer, features.given_transformer
    if (was and was.fingerprint) != (now and now.fingerprint):
        raise UserError(
            f"init_from {name} was trained with another encoder, or other layers of it. Add "
            f"--config.encoder={was.name if was else ''} "
            f"--config.encoder_layers={was.layers if was else ''}."
        )
    return source


def _require_same(source: str, field: str, was: Any, now: Any) -> None:
    if was != now:
        raise UserError(
            f"init_from {source} has {field}={was!r}, and this config {now!r}. "
            f"Add --config.{field}={was}."
        )


def copy_weights(source: Model, target: Model, fresh: Any) -> Any:
    """The source's weights, with labels matched by name; what is new keeps its fresh ones."""
    old = flatten_dict(jax.device_get(source.weights))
    new = {path: np.array(weights) for path, weights in flatten_dict(fresh).items()}
    for path, weights in new.items():
        if path not in old:  # an optional task's head
            continue
        # A vocabulary only grows at its end, so the ids that both have mean the same.
        before = [
            list(range(min(sizes))) for sizes in zip(old[path].shape, weights.shape, strict=True)
        ]
        after = list(before)
        if (task := path[0].removeprefix("heads_")) in target.tasks:
            theirs, ours = list(source.tasks[task].labels), list(target.tasks[task].labels)
            common = [label for label in ours if label in theirs]
            for axis in target.network.heads[task].label_axes.get("/".join(path[1:]), ()):
                before[axis], after[axis] = [*map(theirs.index, common)], [*map(ours.index, common)]
        weights[np.ix_(*after)] = old[path][np.ix_(*before)]
    return unflatten_dict(new)
