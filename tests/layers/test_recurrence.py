"""Each cell against a plain loop over each sentence alone, differentiated by JAX."""

import re

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax.nn import sigmoid

from eventjax.layers.cells import GRU, LSTM, Highway
from eventjax.layers.compute import Compute
from eventjax.layers.recurrence import Recurrent, Shared
from eventjax.layers.segments import slot_index
from examples.min_gru import MinGRU

CELLS = {"lstm": LSTM(), "peephole": LSTM(peepholes=True), "gru": GRU(), "highway": Highway()}
SEGMENTS = np.array([[0, 0, 0, 1, 2, 2], [0, 0, 1, 1, -1, -1], [-1] * 6]).T


def plain_step(name, p, x, h, c):
    size = len(h)
    direct = x @ p["direct"]["kernel"] + p["direct_bias"] if "direct" in p else None
    if name == "min_gru":
        z = sigmoid(direct[:size])
        return (1 - z) * h + z * direct[size:], c
    from_x, from_h = x @ p["input"]["kernel"], h @ p["recurrent"] + p["bias"]
    if name == "gru":
        r, z = jnp.split(sigmoid(from_x + from_h[: 2 * size]), 2)
        return z * h + (1 - z) * jnp.tanh(direct + r * from_h[2 * size :]), c
    i, f, o, *r, u = (from_x + from_h).reshape(-1, size)
    peep = p.get("peepholes", np.zeros(3))
    c = sigmoid(f + peep[1] * c) * c + sigmoid(i + peep[0] * c) * jnp.tanh(u)
    h = sigmoid(o + peep[2] * c) * jnp.tanh(c)
    return (sigmoid(r[0]) * h + (1 - sigmoid(r[0])) * direct if r else h), c


def plain_layer(name, params, x, hidden, reverse):
    outputs = jnp.zeros((*SEGMENTS.shape, hidden))
    for row, column in enumerate(SEGMENTS.T):
        for sentence in range(column.max() + 1):
            h = c = jnp.zeros(hidden)
            for time in np.flatnonzero(column == sentence)[:: -1 if reverse else 1]:
                h, c = plain_step(name, params, x[time, row], h, c)
                outputs = outputs.at[time, row].set(h)
    return outputs


def problem(layer):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(*SEGMENTS.shape, 4)).astype("f")
    shapes = jax.eval_shape(layer.init, jax.random.key(0), x, SEGMENTS)["params"]
    scale = 1 / np.sqrt(layer.hidden)
    params = jax.tree.map(lambda s: rng.normal(0, scale, s.shape).astype("f"), shapes)
    probe = rng.normal(size=(*SEGMENTS.shape, layer.hidden)).astype("f")

    def values_and_gradients(function):
        def run(params, x):
            real = (SEGMENTS >= 0)[..., None]
            y, pull_back = jax.vjp(lambda *a: function(*a) * real, params, x)
            return function(params, x) * real, y, pull_back(probe)

        return jax.tree.leaves(jax.jit(run)(params, x))

    return values_and_gradients


def applied(layer):
    return lambda params, x: layer.apply({"params": params}, x, SEGMENTS)


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize(("name", "cell"), [*CELLS.items(), ("min_gru", MinGRU())])
def test_values_and_gradients_equal_a_plain_loop(name, cell, reverse):
    layer = Recurrent(cell, 3, reverse)
    solve = problem(layer)
    with jax.default_matmul_precision("highest"):
        expected = solve(lambda params, x: plain_layer(name, params, x, 3, reverse))
    for ours, plain in zip(solve(applied(layer)), expected, strict=True):
        np.testing.assert_allclose(ours, plain, rtol=1e-4, atol=1e-5)


@pytest.mark.parametrize(("name", "reverse"), list(zip(CELLS, [False, True] * 2, strict=True)))
def test_bfloat16_stays_near_float32(name, reverse):
    layer = Recurrent(CELLS[name], 64, reverse)
    solve = problem(layer)
    exact = solve(applied(layer))
    rounded = solve(applied(layer.clone(compute=Compute("bfloat16"))))
    for ours, expected in zip(rounded, exact, strict=True):
        assert np.linalg.norm(ours - expected) < 0.01 * np.linalg.norm(expected)


def test_a_shared_input_equals_the_same_input_at_every_token():
    layer, rng = Recurrent(CELLS["gru"], 3), np.random.default_rng(0)
    x, shared = rng.normal(size=(6, 3, 4)).astype("f"), rng.normal(size=(3, 3, 2)).astype("f")
    once = Shared(shared.reshape(9, 2), slot_index(SEGMENTS.clip(0)))
    params = layer.init(jax.random.key(0), x, SEGMENTS, once)["params"]
    joined = {name: weights for name, weights in params.items() if "shared" not in name}
    for name in "input", "direct":
        kernels = [params[name]["kernel"], params[f"shared_{name}"]["kernel"]]
        joined[name] = {"kernel": np.concatenate(kernels)}
    wide = np.concatenate([x, shared[SEGMENTS.clip(0), np.arange(3)]], axis=-1)
    np.testing.assert_allclose(
        layer.apply({"params": params}, x, SEGMENTS, once),
        layer.apply({"params": joined}, wide, SEGMENTS),
        atol=1e-6,
    )


def test_the_highway_cell_keeps_one_dropout_mask_for_a_sequence():
    layer = Recurrent(Highway(recurrent_dropout=0.5), 32)
    x = np.ones((6, 3, 4), "f")
    variables = layer.init(jax.random.key(0), x, SEGMENTS)
    dropped = np.array(
        layer.apply(variables, x, SEGMENTS, rngs={"dropout": jax.random.key(1)}) == 0
    )
    assert 4 < dropped[0, 0].sum() < 28
    assert (dropped[:3, 0] == dropped[0, 0]).all()
    assert (dropped[3, 0] != dropped[0, 0]).any()


@pytest.mark.parametrize("reverse", [False, True])
def test_a_short_reach_equals_reading_each_window_alone(reverse):
    layer = Recurrent(CELLS["lstm"], 3, reverse, reach=2)
    segments = np.array([[0, 0, 0, 0, 0, 1, 1, -1]]).T
    x = np.random.default_rng(0).normal(size=(8, 1, 4)).astype("f")
    variables = layer.init(jax.random.key(0), x, segments)
    h = layer.apply(variables, x, segments)
    for time in range(7):
        window = slice(time, time + 3) if reverse else slice(max(0, time - 2), time + 1)
        whole = layer.clone(reach=None).apply(variables, x[window], segments[window])
        np.testing.assert_allclose(h[time], whole[0 if reverse else -1], atol=1e-6)


@pytest.mark.parametrize("cell", CELLS)
def test_no_loop_copies_a_whole_array_at_each_step(cell):
    """XLA does so where it cannot order a write after a read, and time then grows as a square."""
    layer, segments = Recurrent(CELLS[cell], 8), jnp.zeros((77, 3), int)
    x = jnp.ones((77, 3, 5))
    params = jax.eval_shape(layer.init, jax.random.key(0), x, segments)
    gradient = jax.jit(jax.grad(lambda params: layer.apply(params, x, segments).sum()))
    loops, _ = gradient.lower(params).compile().as_text().split("\nENTRY")
    bodies = [part for part in loops.split("\n\n") if "dynamic-update-slice_fusion" in part]
    assert len(bodies) == 2
    assert not re.search(r"f32\[77,\S+ copy\(", "".join(bodies))
