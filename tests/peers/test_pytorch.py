"""The stack and the CRF against the stored outputs of nn.LSTM, nn.GRU and pytorch-crf."""

import itertools

import jax
import numpy as np
import pytest

from eventjax.heads.tags import Tags
from eventjax.layers import crf
from eventjax.layers.cells import CELLS
from eventjax.layers.compute import Compute
from eventjax.layers.stacks import Stack
from tests.peers.cases import HIDDEN, LABELS, LENGTHS, TAGS, stored


def layer_params(cell, w_x, w_h, b_x, b_h):
    if cell == "lstm":
        order = np.arange(4 * HIDDEN).reshape(4, -1)[[0, 1, 3, 2]].ravel()  # from i, f, u, o
        bias = b_x + b_h
        return {"input": {"kernel": w_x[order].T}, "recurrent": w_h[order].T, "bias": bias[order]}
    n = 2 * HIDDEN  # where the candidate's weights begin, after those of r and z
    return {
        "input": {"kernel": w_x[:n].T},
        "direct": {"kernel": w_x[n:].T},
        "direct_bias": b_x[n:],
        "recurrent": w_h.T,
        "bias": b_h + np.pad(b_x[:n], (0, HIDDEN)),
    }


def stack_params(cell, theirs):
    params, names = {}, ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
    ways = {"forward": "", "backward": "_reverse"}
    for depth, (way, suffix) in itertools.product(range(2), ways.items()):
        weights = [theirs[f"rnn.{name}_l{depth}{suffix}"] for name in names]
        params[f"{way}_{depth}"] = layer_params(cell, *weights)
    return params


def head_params(theirs):
    transitions = theirs["crf.transitions"].reshape(2, LABELS, 2, LABELS)
    return {
        "kernel": theirs["output.weight"].T.reshape(-1, 2, LABELS),
        "bias": theirs["output.bias"].reshape(2, LABELS),
        "start": theirs["crf.start_transitions"].reshape(2, LABELS),
        "end": theirs["crf.end_transitions"].reshape(2, LABELS),
        "to_begin": transitions[:, :, 0],
        "to_inside": transitions[:, :, 1].diagonal(axis1=1, axis2=2),
    }


@pytest.mark.parametrize("cell", ["lstm", "gru"])
def test_with_its_weights_we_have_its_states_loss_gradient_and_tags(cell):
    theirs, head = stored(cell), Tags(label_counts=(1,) * LABELS, compute=Compute())
    real = np.arange(max(LENGTHS))[:, None] < LENGTHS
    segments = np.where(real, 0, -1)
    targets = {"segments": segments, "tags": TAGS}

    def run(x):
        stack = Stack(CELLS.built_in[cell](), HIDDEN, layers=2, direction="both", residual=False)
        states = stack.apply({"params": stack_params(cell, theirs)}, x, segments)
        potentials = head.apply({"params": head_params(theirs)}, states, targets)
        best = crf.viterbi(jax.lax.stop_gradient(potentials))
        return head.loss(potentials, targets).sums["tags"], (states, best)

    (loss, (states, best)), d_x = jax.jit(jax.value_and_grad(run, has_aux=True))(theirs["x"])
    np.testing.assert_allclose(states[real], theirs["states"][real], atol=1e-5)
    np.testing.assert_allclose(d_x, theirs["d_x"], atol=1e-5)
    assert loss == pytest.approx(theirs["loss"], rel=1e-5)
    assert best.T[real.T].tolist() == theirs["best"].tolist()
