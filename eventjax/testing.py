"""The checks that every network must pass, for a test suite to run on components of its own."""

import tempfile
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import jax
import numpy as np

from eventjax.config import refuse_unused, resolve
from eventjax.config_files import shipped_values
from eventjax.document import Document
from eventjax.model.model import Model
from eventjax.packing.rows import Layout, Packing
from eventjax.recipes.loading import load
from eventjax.training.data import Data
from eventjax.training.fit import NetworkRecipe
from eventjax.training.step import initial_weights


def random_model(fields: Mapping[str, Any]) -> tuple[Model, list[Document]]:
    """A config's model, and its dev documents. Even biases are random: zeros would hide a leak."""
    recipe, rng = NetworkRecipe(resolve(fields)), np.random.default_rng(0)
    refuse_unused([recipe.config], shipped_values(fields))
    splits = recipe.config.build(Data).load()
    with recipe.config.blaming():
        model = recipe.new_model(recipe.gold(splits))
        loader, _ = recipe.loader_and_step(model, recipe.gold(replace(splits, train=splits.dev)))
        shapes = initial_weights(model.network, loader.example_batches, 0, shapes_only=True)
    weights = jax.tree.map(lambda x: rng.normal(0, 0.4, x.shape).astype(x.dtype), shapes)
    return model.with_weights(weights), splits.dev


def check_batch_independence(fields: Mapping[str, Any]) -> None:
    """Outputs, loss and gradient are the same for documents alone and packed with others."""
    model, documents = random_model(fields)
    weights, rng = jax.device_get(model.weights), np.random.default_rng(0)

    @jax.jit
    def solve(weights: Any, batch: Any) -> Any:
        def total(weights: Any) -> Any:
            return sum(model.network.run("loss", weights, batch).sums.values())

        sums = dict(zip(["loss", "gradient"], jax.value_and_grad(total)(weights), strict=True))
        return sums, model.network.run("predict", weights, batch, 1.0)

    def run(rows: list[list[int]]) -> tuple[Any, tuple[Layout, Any]]:
        time = 6 * int(examples.lengths.max())
        layout = Layout(Packing(time, rows + [[]] * (4 - len(rows))), examples.lengths)
        batch, padding = examples.batch(layout), layout.segments < 0
        for name in sorted(batch.tokens.keys() & model.featuriser.vocabularies):  # garbage ids
            ids, size = batch.tokens[name], len(model.featuriser.vocabularies[name])
            ids[padding] = rng.integers(0, size, ids[padding].shape)
        with model.config.blaming():
            sums, outputs = jax.device_get(solve(weights, batch))
        return sums, (layout, outputs)

    for task in model.tasks.values():
        chosen = [_shortened(document, task.layer) for document in task.gold(documents)]
        chosen = [d for d in chosen if any(map(task.examples, task.units(d)))][:3]
        examples = model.examples(chosen, task, gold=True)
        ends = np.cumsum([len(model.examples([d], task, gold=True).items) for d in chosen])
        one, two, three = (x[:3].tolist() for x in np.split(np.arange(ends[-1]), ends[:-1]))
        alone = [run([[example] for example in group]) for group in (one, two, three)]
        sums, outputs = run([one[::-1] + two[:1], three + two[1:]])
        summed = jax.tree.map(lambda *parts: sum(parts), *(x for x, _ in alone))
        found = sums | {"outputs": dict(examples.collect([outputs]))}
        expected = summed | {"outputs": dict(examples.collect(x for _, x in alone))}
        for (path, ours), theirs in zip(
            jax.tree.leaves_with_path(found), jax.tree.leaves(expected), strict=True
        ):
            if not np.linalg.norm(ours - theirs) <= 1e-4 * np.linalg.norm(theirs) + 1e-6:
                what = jax.tree_util.keystr(path, simple=True, separator="/")
                raise AssertionError(f"{_name(model)}: {what} depends on the batch, or is NaN.")


def check_save_and_load(fields: Mapping[str, Any]) -> None:
    """A saved and loaded model predicts as it did."""
    model, documents = random_model(fields)
    with tempfile.TemporaryDirectory() as workdir:
        model.save(workdir)
        if load(workdir).predict(documents) != model.predict(documents):
            raise AssertionError(f"{_name(model)}: the predictions change on saving and loading.")


def _shortened(document: Document, layer: str) -> Document:
    """To two sentences that have something in the layer."""
    return replace(document, sentences=[s for s in document.sentences if getattr(s, layer, 1)][:2])


def _name(model: Model) -> str:
    return " or ".join(model.config.outside or model.tasks)
