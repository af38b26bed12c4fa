"""A config as users write it: flat fields, which docs/configs.md describes."""

from collections.abc import Collection, Mapping
from functools import cache
from typing import Any

from ml_collections import ConfigDict

from eventjax.components import Config
from eventjax.errors import UserError, suggest
from eventjax.migrations import REMOVED_FIELDS
from eventjax.recipes.choice import EVERY_COMPONENT, build_recipe
from eventjax.training.data import Data


class Fields(ConfigDict):
    """Holds the fields that are set, and reads any other as its default."""

    def __getitem__(self, name: str) -> Any:
        return super().__getitem__(name) if name in self else built_in_defaults()[name]


def defaults(**changes: Any) -> Fields:
    """A config to start from: the defaults, with the given changes."""
    return Fields(changes)


@cache
def built_in_defaults() -> dict[str, Any]:
    """Every field of the package's own components."""
    return {
        name: default
        for fields in EVERY_COMPONENT
        for name, default in resolve(fields).defaults.items()
    }


def resolve(fields: "Mapping[str, Any] | ConfigDict") -> Config:
    """Builds every component, which checks its settings."""
    config = Config({name: value for name, value in fields.items() if name not in REMOVED_FIELDS})
    with config.blaming():
        config.build(Data)
        build_recipe(config)
    return config


def refuse_unused(configs: Collection[Config], *inherited: Mapping[str, Any]) -> None:
    """Refuses a value that does nothing in any of the configs, unless it is a default or inherited.

    A value is inherited from a shipped config or a stored run, and not the user's mistake.
    """
    taken = {name for config in configs for name in config.in_effect}
    for config in configs:
        for name, value in config.values.items():
            if name in taken or any((name, value) in values.items() for values in inherited):
                continue
            known = built_in_defaults() | config.defaults
            if name not in known:
                raise UserError(f"The config has no field {name!r}. {suggest(name, known)}")
            if value != known[name]:
                raise UserError(
                    f"{name}={value!r} has no effect with this config's other fields. Leave it "
                    "out; docs/configs.md says what each field needs."
                )
