import jax
import numpy as np
import optax
import pytest
from flax.traverse_util import flatten_dict

from eventjax.components import Config
from eventjax.testing import random_model
from eventjax.training.optimiser import Optimisation


def optimisation(**fields):
    return Config(fields).build(Optimisation)


def moves(how, gradients, steps_per_epoch=10):
    """The change of one weight at each step."""
    optimiser, weights = how.transformation(steps_per_epoch), {"bias": np.zeros(1, "f")}
    state, found = optimiser.init(weights), []
    for gradient in gradients:
        update, state = optimiser.update({"bias": np.full(1, gradient, "f")}, state, weights)
        found.append(float(update["bias"][0]))
    return found


@pytest.mark.parametrize(
    ("fields", "rates"),
    [
        ({}, [1] * 5),
        ({"warmup_steps": 3}, [0.25, 0.5, 0.75, 1, 1]),
        ({"half_life": 2.0}, 0.5 ** (np.arange(5) / 4)),
        ({"warmup_steps": 1, "half_life": 0.5}, [0.5, 0.5, 0.25, 0.125, 0.0625]),
    ],
)
def test_under_a_constant_gradient_adam_moves_by_the_scheduled_rate(fields, rates):
    found = moves(optimisation(learning_rate=1.0, **fields), [-0.5] * 5, steps_per_epoch=2)
    assert found == pytest.approx(rates, rel=1e-4)


def test_only_a_gradient_longer_than_clip_norm_is_cut_to_it():
    unclipped = optimisation(clip_norm=0.0)
    found = moves(optimisation(clip_norm=2.0), [0.5, -100, 1])
    assert found == pytest.approx(moves(unclipped, [0.5, -2, 1]), rel=1e-5)
    assert found != pytest.approx(moves(unclipped, [0.5, -100, 1]), rel=0.1)


def test_decay_shrinks_matrices_and_spares_biases_tables_norms_and_transitions(tiny):
    weights = jax.device_get(random_model(tiny("db_lstm8"))[0].weights)
    optimiser = optimisation(learning_rate=0.1, weight_decay=0.5).transformation(10)

    @jax.jit
    def step(weights):
        return optimiser.update(optax.tree.zeros_like(weights), optimiser.init(weights), weights)[0]

    updates, spared = flatten_dict(step(weights)), set()
    for path, before in flatten_dict(weights).items():
        if updates[path].any():
            np.testing.assert_allclose(updates[path], -0.05 * before, rtol=1e-5)
            assert before.ndim > 1
        else:
            spared.add(path[-1])
    assert spared >= {"bias", "scale", "words", "mark", "start", "end", "to_begin", "to_inside"}
    assert not spared & {"kernel", "recurrent"}


@pytest.mark.parametrize(("step", "share"), [(0, 0.9), (80, 0.1), (10_000, 0.01)])
def test_the_average_forgets_its_start_and_then_keeps_its_rate(step, share):
    assert optimisation(averaging=0.99).average(3.0, 1.0, step) == pytest.approx(1 + 2 * share)
