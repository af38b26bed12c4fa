"""The PyTorch peer is the model that eventjax times. Skipped without PyTorch."""

import jax
import numpy as np
import pytest

from eventjax.config import resolve
from eventjax.layers.crf import Transitions
from eventjax.packing.rows import Layout, Packing
from eventjax.timing import Workload
from eventjax.training.step import initial_weights

torch = pytest.importorskip("torch")


def test_with_our_weights_the_peer_has_our_loss_and_tags(tiny):
    from benchmarks.torch_crf import BatchedCRF
    from benchmarks.torch_peer import Peer, padded

    work, rng = Workload(resolve(tiny("db_lstm8:paper")), 500), np.random.default_rng(0)
    model = work.model
    examples = model.examples(work.documents["frames"], model.tasks["frames"], gold=True)
    shapes = initial_weights(model.network, work.loader.example_batches, 0, shapes_only=True)
    params = jax.tree.map(lambda s: rng.normal(0, 0.3, s.shape).astype("f"), shapes)
    head, labels = params["heads_frames"], len(examples.task.labels)
    never = np.where(np.arange(2 * labels) == labels, -1e4, 0)  # the inside of O
    weights = {
        "words.weight": params["embeddings"]["words"],
        "mark.weight": head["mark"],
        "output.weight": head["kernel"].reshape(12, -1).T,
        "output.bias": head["bias"].ravel() + never,
        "crf.start_transitions": (head["start"] + np.array([[0], [-1e4]])).ravel(),
        "crf.end_transitions": head["end"].ravel(),
        "crf.transitions": Transitions(head["to_begin"], head["to_inside"]).matrix().clip(-1e4),
    }
    gates = np.arange(48).reshape(4, 12)[[0, 1, 3, 2]].ravel()  # PyTorch has i, f, u, o
    for depth, name in enumerate(["forward_0", "backward_1"]):
        layer = head["stack"][name]
        kernels = [layer[key]["kernel"] for key in ("input", "shared_input") if key in layer]
        weights[f"layers.{depth}.weight_ih_l0"] = np.concatenate(kernels).T[gates]
        weights[f"layers.{depth}.weight_hh_l0"] = layer["recurrent"].T[gates]
        weights[f"layers.{depth}.bias_ih_l0"] = layer["bias"][gates]
        weights[f"layers.{depth}.bias_hh_l0"] = np.zeros(48)
    peer = Peer(work, BatchedCRF, strong=False).model.cpu()
    peer.load_state_dict({name: torch.tensor(np.array(w)) for name, w in weights.items()})

    sequences = list(range(8))
    layout = Layout(Packing(50, [[s] for s in sequences]), examples.lengths)
    outputs, losses = jax.device_get(model.steps[True]((params, 1.0), examples.batch(layout)))
    total, count = losses.sums["frames/tags"].sum(), losses.size.sum()
    batch = padded(examples, sequences, "cpu")
    assert peer.loss(batch).item() == pytest.approx(total / count, rel=1e-4)
    assert np.concatenate(peer.decode(batch)).tolist() == outputs["tags"][layout.cells].tolist()
