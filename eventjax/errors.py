"""The one exception that means "the user can fix this"."""

import difflib
import logging
from collections.abc import Iterable

from eventjax.messages import Escaping, printable

logging.getLogger("eventjax").addHandler(Escaping())  # here, as every part imports this module


class UserError(Exception):
    """A mistake in a file, a setting or a command. Its message gives value, cause and remedy."""

    def __init__(self, message: str) -> None:
        super().__init__(printable(message))


def suggest(value: str, choices: Iterable[str]) -> str:
    """The remedy for a misspelt name: the nearest choice, or else all of them."""
    names = sorted(choices)
    nearest = difflib.get_close_matches(value.lower(), names, n=1)
    return f"Did you mean {nearest[0]}?" if nearest else f"Choose from: {', '.join(names)}."


def first_line(error: BaseException) -> str:
    """What a library's error has to say inside one of our messages."""
    return str(error).partition("\n")[0][:200].rstrip(".")
