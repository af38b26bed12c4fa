"""Building components from flat config fields.

A component is a dataclass, a Flax module or a function. Its settings are its parameters whose
defaults are a bool, int, float or str, and it is given those alone. Its other parameters are parts:
a dataclass, which is built in turn, or `Annotated[Base, registry]`, which a field chooses by name.
"""

import dataclasses
import importlib
import inspect
import math
import os
import sys
import traceback
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin, get_type_hints

from eventjax.errors import UserError, first_line, suggest


class Range(NamedTuple):
    least: float = 0
    below: float = math.inf
    odd: bool = False  # or else zero


Count = Annotated[int, Range()]
Size = Annotated[int, Range(1, 4097)]
OptionalSize = Annotated[int, Range(0, 4097)]
Rate = Annotated[float, Range(0, 1)]
Amount = Annotated[float, Range()]
Seed = Annotated[int, Range(0, 2**31)]
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


class Unparsed(str):
    """A value from the command line, whose type only its component knows."""


@dataclasses.dataclass(frozen=True, eq=False)
class Registry:
    """The components that one field chooses among, besides any `module:Name`."""

    field: str
    base: type | None  # None for functions
    built_in: Mapping[str, Any]  # the default first


class Config:
    """A run's flat fields. It records what each component that it builds is given."""

    def __init__(self, values: Mapping[str, Any], allowed: Collection[str] | None = None) -> None:
        """`allowed` are the modules that may be imported; by default, any."""
        self.values, self.allowed = dict(values), allowed
        self.resolved: dict[str, Any] = {}  # every setting of those components
        self.defaults: dict[str, Any] = {}
        self.ignored: set[str] = set()  # settings that other settings leave without effect
        self.outside: dict[str, Any] = {}  # the components from other packages, by name

    def __getitem__(self, name: str) -> Any:
        return self.resolved[name]

    @property
    def in_effect(self) -> dict[str, Any]:
        return {name: value for name, value in self.resolved.items() if name not in self.ignored}

    def changed(self, **changes: Any) -> "Config":
        return Config(self.values | changes, self.allowed)

    def setting(self, name: str, default: Any, annotation: Any = None) -> Any:
        """A field's checked value."""
        value = _checked(name, self.values.get(name, default), default, annotation)
        self.defaults.setdefault(name, default)
        if self.resolved.setdefault(name, value) != value:
            raise UserError(
                f"Two components take {name}, with the defaults {self[name]!r} and {value!r}. "
                f"Set {name} for both, or rename the field in yours."
            )
        return value

    def build(self, component: Any, **given: Any) -> Any:
        """An instance, or a function with its settings bound. `given` reaches its parts too."""
        # Flax fixes a module's signature, whose annotations `eval_str` then leaves as strings.
        hints = (
            get_type_hints(component, include_extras=True) if isinstance(component, type) else {}
        )
        arguments = {}
        for name, parameter in inspect.signature(component, eval_str=True).parameters.items():
            marks = get_args(annotation := hints.get(name, parameter.annotation))
            default = getattr(component, name, parameter.default)  # a subclass may have assigned it
            if name in given:
                arguments[name] = given[name]
            elif type(default) in (bool, int, float, str):
                arguments[name] = self.setting(name, default, annotation)
            elif marks and isinstance(marks[-1], Registry):
                arguments[name] = self.build(self.choose(marks[-1]), **given)
            elif dataclasses.is_dataclass(annotation) and default is parameter.empty:
                arguments[name] = self.build(annotation, **given)
        if not isinstance(component, type):
            return partial(component, **arguments)
        built = component(**arguments)
        self.ignored.update(getattr(built, "ignores", ()))
        return built

    def choose(self, registry: Registry, name: str | None = None) -> Any:
        """The class or function that `name`, or else the registry's field, stands for."""
        field, base, built_in = registry.field, registry.base, registry.built_in
        name = self.setting(field, next(iter(built_in))) if name is None else name
        if name in built_in:
            return built_in[name]
        module, colon, attribute = name.partition(":")
        if not colon:
            raise UserError(
                f"{field} cannot be {name!r}. {suggest(name, [*built_in, 'MODULE:NAME'])}"
            )
        if self.allowed is not None and module not in self.allowed and module not in sys.modules:
            raise UserError(
                f"This model has {field}={name}, and loading it would run that module's code. If "
                f"you trust it, add --allow {module}; in Python, import {module} first."
            )
        if module not in sys.modules:
            import_from_current_folder()
        try:
            found = getattr(importlib.import_module(module), attribute)
        except Exception as error:  # the user's code may raise anything
            raise UserError(
                f"The {field} {name} cannot be imported ({_cause(error)}). Give MODULE:NAME, of a "
                "module that is installed or lies under the current folder."
            ) from error
        if not (isinstance(found, type) and issubclass(found, base) if base else callable(found)):
            kind = f"a subclass of {base.__module__}.{base.__name__}" if base else "a function"
            raise UserError(f"The {field} {name} is not {kind}. Make it one.")
        for cls in reversed(getattr(found, "__mro__", ())):  # as in Flax, it needs no decorator
            if hasattr(cls, "__dataclass_fields__") and "__dataclass_fields__" not in vars(cls):
                dataclasses.dataclass(frozen=True, kw_only=True)(cls)
        self.outside[name] = found
        return found

    @contextmanager
    def blaming(self) -> Iterator[None]:
        """Turns a failure into a message that names the outside components, if there are any."""
        try:
            yield
        except Exception as error:
            if not self.outside or isinstance(error, UserError | OSError):
                raise
            raise UserError(f"{' or '.join(self.outside)} failed: {_cause(error)}.") from error


def import_from_current_folder() -> None:
    """As `python -m` lets a program do, and the installed command would not."""
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())


def parse(name: str, text: str, kind: type) -> Any:
    try:
        return _TRUTH[text.lower()] if kind is bool else kind(text)
    except (KeyError, ValueError):
        wanted = {bool: "true or false", int: "a whole number", float: "a number"}[kind]
        raise UserError(f"{name} is {text!r}, but it must be {wanted}.") from None


def _cause(error: Exception) -> str:
    """The error, with the last line of the user's own code that it came through."""
    libraries = "site-packages", os.path.dirname(os.__file__), os.path.dirname(__file__), "<"
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not any(part in frame.filename for part in libraries)]
    place = f"{own[-1].filename}, line {own[-1].lineno}: " if own else ""
    return f"{place}{type(error).__name__}: {first_line(error)}"


def _checked(name: str, value: Any, default: Any, annotation: Any) -> Any:
    marks = get_args(annotation)
    kind = float if float in (annotation, *marks) else type(default)
    value = parse(name, value, kind) if isinstance(value, Unparsed) else value
    if type(value) is not kind and (type(value), kind) != (int, float):
        raise UserError(f"{name} is {value!r:.60}, but it must be of type {kind.__name__}.")
    if get_origin(annotation) is Literal and value not in marks:
        raise UserError(f"{name} cannot be {value!r}. {suggest(str(value), map(str, marks))}")
    if marks and isinstance(marks[-1], Range):
        least, below, odd = marks[-1]
        if not least <= value < below:
            limit = f" and below {below}" if below < math.inf else ""
            raise UserError(f"{name} is {value}, but it must be at least {least}{limit}.")
        if odd and value and value % 2 == 0:
            raise UserError(f"{name} is {value}, but it is centred on a word. Make it odd.")
    return kind(value)
