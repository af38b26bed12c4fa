"""Finding a config by path or name, and applying `--config.FIELD=VALUE` to it."""

import inspect
import runpy
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from eventjax.components import Unparsed, import_from_current_folder, parse
from eventjax.config import Fields, built_in_defaults
from eventjax.errors import UserError, suggest

_PACKAGE = Path(__file__).parent
# The wheel carries the configs inside the package; a checkout has them beside it.
BUNDLED = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"


def load_config(name: str, overrides: Iterable[str] = ()) -> Fields:
    """The config `PATH[:VARIANT]` or `NAME[:VARIANT]`, changed by `--config.FIELD=VALUE` words."""
    path, variant = locate(name)
    config = _run(path, variant)
    if path.resolve().parent == BUNDLED.resolve():
        object.__setattr__(config, "_shipped", config.to_dict())  # beside its fields
    with config.unlocked(), config.ignore_type():
        for field, value in parse_overrides(overrides).items():
            config[field] = value
    return config


def shipped_values(config: Any) -> dict[str, Any]:
    """The values that a config had from a file of the package's, before any change."""
    return getattr(config, "__dict__", {}).get("_shipped", {})


def parse_overrides(words: Iterable[str]) -> dict[str, Any]:
    changes = {}
    for word in words:
        field, equals, text = word.removeprefix("--config.").partition("=")
        if not equals and type(built_in_defaults().get(field, False)) is not bool:
            raise UserError(f"{word} has no value. Write {word}=VALUE, with no space.")
        changes[field] = parse_value(field, text if equals else "true", "--config.")
    return changes


def parse_value(field: str, text: str, option: str) -> Any:
    """`option` is what stood before the field on the command line."""
    known = built_in_defaults()
    return parse(option + field, text, type(known[field])) if field in known else Unparsed(text)


def short_name(name: str) -> str:
    """`db_lstm8_paper` for `configs/db_lstm8.py:paper`."""
    path, variant = locate(name)
    return f"{path.stem}_{variant}" if variant else path.stem


def locate(name: str) -> tuple[Path, str]:
    file, variant = name, ""
    if ":" in name and not Path(name).is_file():
        file, variant = name.rsplit(":", 1)
    bundled = {path.stem: path for path in BUNDLED.glob("*.py")}
    if Path(file).is_file():
        return Path(file), variant
    if file.removesuffix(".py") in bundled:
        return bundled[file.removesuffix(".py")], variant
    raise UserError(f"There is no config {file!r}. {suggest(Path(file).stem, bundled)}")


def _run(path: Path, variant: str) -> Fields:
    import_from_current_folder()
    with blaming(path):
        get_config = runpy.run_path(str(path)).get("get_config")
        if get_config is None:
            raise UserError("a config file must define get_config(), as those in configs/ do.")
        if variant and not inspect.signature(get_config).parameters:
            raise UserError(f"there are no variants. Leave out ':{variant}'.")
        config = get_config(variant) if variant else get_config()
        return config if isinstance(config, Fields) else Fields(config)


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the file is the user's code, so any failure is theirs to fix
        lines = [
            f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)
        ]
        place = f"{path}, line {lines[-1]}" if lines else path
        raise UserError(f"{place}: {str(error).strip()}") from None
