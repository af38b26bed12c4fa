"""What holds for every network."""

from dataclasses import replace
from types import SimpleNamespace

import jax
import numpy as np
import pytest

from eventjax.packing.rows import Layout, Plan
from eventjax.labellers.fitting import prepare
from eventjax.devices import Devices

CONFIGS = [
    "db_lstm8",
    "highway_lstm8",
    "bigru5",
    "deeb_rnn",
    "cnn_bilstm",
    "relations",
    "causal_lstm",
]


@pytest.mark.parametrize("name", CONFIGS)
def test_scores_loss_and_gradients_do_not_depend_on_the_batch(name, random_model, sample):
    model, rng = random_model(name), np.random.default_rng(0)
    related = [[s for s in d.sentences if s.relations and s.frames][:2] for d in sample.train]
    documents = [replace(sample.train[0], sentences=found) for found in related if found][:3]
    examples = model.encode(documents)
    counts = [len(model.encode([document]).lengths) for document in documents]
    groups = [group.tolist() for group in np.split(np.arange(sum(counts)), np.cumsum(counts)[:-1])]

    @jax.jit
    def solve(params, batch):
        def total(params):
            outputs, losses = model.network.apply({"params": params}, batch, 1, method="predict")
            return losses.total, outputs

        return jax.value_and_grad(total, has_aux=True)(params)

    def run(rows):
        layout = Layout(Plan(300, rows + [[]] * (8 - len(rows))), examples.lengths)
        batch = examples.batch(layout)
        for key in {"words", "characters", "entities"} & batch.keys():
            padding = batch[key][layout.segments < 0]
            batch[key][layout.segments < 0] = rng.integers(
                0, model.lexicon.sizes[key], padding.shape
            )
        (loss, outputs), gradient = jax.device_get(solve(jax.device_get(model.weights), batch))
        return loss, gradient, (layout, outputs)

    alone = [run([[sequence] for sequence in group]) for group in groups]
    loss, gradient, output = run([groups[0][::-1] + groups[1][:1], groups[2] + groups[1][1:]])
    assert loss == pytest.approx(sum(result[0] for result in alone), rel=1e-5)
    summed = jax.tree.map(lambda *parts: sum(parts), *(result[1] for result in alone))
    for ours, expected in zip(jax.tree.leaves(gradient), jax.tree.leaves(summed), strict=True):
        assert np.linalg.norm(ours - expected) <= 1e-4 * np.linalg.norm(expected) + 1e-6

    def predictions(outputs):
        layers = [getattr(s, model.layer) for d in examples.decode(outputs) for s in d.sentences]
        items = [
            a for found in layers for item in found for a in getattr(item, "arguments", [item])
        ]
        return [replace(item, score=None) for item in items], [item.score for item in items]

    (items, scores), (expected, near) = predictions([output]), predictions([r[2] for r in alone])
    assert items
    assert items == expected
    assert scores == pytest.approx(near, abs=1.5e-4)  # scores are rounded to four places


@pytest.mark.parametrize("name", CONFIGS)
def test_both_steps_lower_for_accelerators(name, random_model, sample, monkeypatch):
    compute = Devices.compute
    as_tpu = SimpleNamespace(platform="tpu", _first=None)
    monkeypatch.setattr(Devices, "compute", lambda _, *choices: compute(as_tpu, *choices))
    model = random_model(name)
    feed, step = prepare(model, sample.dev)
    state = jax.eval_shape(step.start, model.weights)
    for program, first in (step.compiled, state), (model.step, (model.weights, 1.0)):
        lowered = program.trace(first, feed.specimen).lower(lowering_platforms=("tpu", "cuda"))
        assert "bf16" in lowered.as_text()
        assert "callback" not in lowered.as_text()  # nothing goes back to the host inside a step
