"""What holds for every network."""

from types import SimpleNamespace

import jax
import pytest

from eventjax.devices import Devices
from eventjax.testing import check_batch_independence, check_save_and_load, random_model
from eventjax.training.fit import NetworkRecipe
from eventjax.training.recipe import Gold

CONFIGS = [
    "db_lstm8",
    "highway_lstm8",
    "bigru5",
    "deeb_rnn",
    "cnn_bilstm",
    "relations",
    "causal_lstm",
    "events",
    "causes",
    "labels",
]
OTHERS = ["db_lstm8:paper", "event_roles", "bilstm5", "bilstm_crf"]  # of the same parts


@pytest.fixture
def config(name, tiny):
    return tiny(name, train_vectors=False, entities=name == "deeb_rnn")


@pytest.mark.parametrize("name", CONFIGS + OTHERS)
def test_scores_loss_and_gradients_depend_on_neither_batch_nor_padding(config):
    check_batch_independence(config)


@pytest.mark.parametrize("name", CONFIGS + OTHERS)
def test_a_saved_network_predicts_as_it_did(config):
    check_save_and_load(config)


@pytest.mark.parametrize("name", CONFIGS)
def test_both_steps_lower_for_accelerators(config, monkeypatch):
    compute = Devices.compute
    as_tpu = SimpleNamespace(platform="tpu", _first=None)
    monkeypatch.setattr(Devices, "compute", lambda _, *choices: compute(as_tpu, *choices))
    model, dev = random_model(config)
    gold = {name: Gold(task.gold(dev), []) for name, task in model.tasks.items()}
    loader, step = NetworkRecipe(model.config).loader_and_step(model, gold)
    state = jax.eval_shape(lambda weights: step.start(weights, 0), model.weights)
    batch = loader.example_batches[-1]
    for program, first in (step.compiled, state), (model.steps[True], (model.weights, 1.0)):
        text = program.trace(first, batch).lower(lowering_platforms=("tpu", "cuda")).as_text()
        assert "bf16" in text
        assert "callback" not in text  # nothing goes back to the host inside a step
