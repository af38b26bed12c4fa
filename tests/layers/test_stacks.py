"""The stack against a NumPy loop over each sentence alone."""

import jax
import numpy as np
import pytest
from scipy.special import expit

from eventjax.layers.cells import LSTM
from eventjax.layers.stacks import Stack

SEGMENTS = np.array([[0, 0, 0, 0, 1, 1, 1, -1]]).T
HIDDEN = 4
DIRECTIONS = {
    "forward": [["forward"], ["forward"], ["forward"]],
    "alternating": [["forward"], ["backward"], ["forward"]],
    "both": [["forward", "backward"]] * 3,
}


def plain_lstm(params, sentence, direction):
    if direction == "backward":
        return plain_lstm(params, sentence[::-1], "forward")[::-1]
    h, c, states = np.zeros(HIDDEN), np.zeros(HIDDEN), []
    for x in sentence:
        gates = x @ params["input"]["kernel"] + h @ params["recurrent"] + params["bias"]
        i, f, o, u = np.split(gates, 4)
        c = expit(f) * c + expit(i) * np.tanh(u)
        h = expit(o) * np.tanh(c)
        states.append(h)
    return np.array(states)


def plain_norm(params, x):
    centred = x - x.mean(-1, keepdims=True)
    return centred / np.sqrt(x.var(-1, keepdims=True) + 1e-6) * params["scale"] + params["bias"]


def plain_stack(params, x, direction, residual, layer_norm):
    outputs = []
    for depth, ways in enumerate(DIRECTIONS[direction]):
        outputs.append(np.hstack([plain_lstm(params[f"{way}_{depth}"], x, way) for way in ways]))
        x = sum(outputs) if residual else outputs[-1]  # the sum itself is never normalised
        if layer_norm:
            x = plain_norm(params[f"norm_{depth}"], x)
    return x


@pytest.mark.parametrize(
    ("direction", "residual", "layer_norm"),
    [
        ("forward", False, False),
        ("alternating", False, False),
        ("alternating", True, False),
        ("alternating", False, True),
        ("alternating", True, True),
        ("both", True, True),
    ],
)
def test_three_layers_equal_a_plain_loop(direction, residual, layer_norm):
    stack, rng = Stack(LSTM(), HIDDEN, 3, direction, residual, layer_norm), np.random.default_rng(0)
    # As wide as a layer, so that a residual connection from the inputs would run, and be caught.
    x = rng.normal(size=(*SEGMENTS.shape, HIDDEN)).astype("f")
    shapes = jax.eval_shape(stack.init, jax.random.key(0), x, SEGMENTS)["params"]
    params = jax.tree.map(lambda s: rng.normal(0, 0.7, s.shape).astype("f"), shapes)
    ours = jax.jit(stack.apply)({"params": params}, x, SEGMENTS)
    for sentence in range(2):
        own = sentence == SEGMENTS
        expected = plain_stack(params, x[own], direction, residual, layer_norm)
        np.testing.assert_allclose(ours[own], expected, atol=1e-5)
