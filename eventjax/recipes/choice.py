"""Which recipe a config asks for."""

from typing import Any

from eventjax.components import Config
from eventjax.recipes.bootstrapping.recipe import Bootstrapping
from eventjax.recipes.classical.document_types import DocumentTypesRecipe
from eventjax.recipes.classical.pair_logreg import PairLogregRecipe
from eventjax.training.recipe import Recipe

CLASSICAL = {"document_types": DocumentTypesRecipe, "pair_logreg": PairLogregRecipe}

# Between them, these configs build every component of the package.
EVERY_COMPONENT: list[dict[str, Any]] = [
    {"cell": "highway"},
    {"task": "effects,causes,labels"},
    {"task": "triggers", "model": "deeb"},
    {"task": "triggers", "model": "window"},
    {"task": "relations", "model": "three_part", "rounds": 1, "pool": "sample"},
    {"task": "labels", "model": "document_types"},
]


def build_recipe(config: Config) -> Recipe:
    from eventjax.training.fit import NetworkRecipe  # JAX, which --help must not wait for

    recipe = CLASSICAL.get(config.setting("model", "tagger"), NetworkRecipe)(config)
    if config.values.get("rounds") and list(recipe.tasks) == ["relations"]:
        return Bootstrapping(recipe)
    return recipe
