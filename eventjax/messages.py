"""Errors and log lines as one short line of text, whatever of the user's they quote."""

import logging
import re

MAX_CHARACTERS = 1000
_LONG_WORD = re.compile(r"(\S{100})\S{100,}(\S{100})")  # longer than a path
_BREAKS = re.compile(r"[\t\n\r\u2028\u2029]+")
# Controls, halves of surrogate pairs, and overrides of direction. Joiners are part of spelling.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


def one_line(text: str) -> str:
    """Running text. A character that a terminal would obey is spelt out, as `\\x1b`."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], _BREAKS.sub(" ", text))


def printable(message: str) -> str:
    """Escape codes are spelt out. A long message keeps its ends: the place and the remedy."""
    if len(message) > MAX_CHARACTERS:
        message = f"{message[: MAX_CHARACTERS // 2]}…{message[-MAX_CHARACTERS // 2 + 1 :]}"
    return one_line(_LONG_WORD.sub(r"\1…\2", message))


class Escaping(logging.Handler):
    """Makes each record printable before other handlers see it.

    A logger's filter would not be given the records of the loggers below it.
    """

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        blank_line = "\n" if message.startswith("\n") else ""
        record.msg, record.args = blank_line + printable(message.removeprefix("\n")), ()
        # Python prints warnings by itself only where there is no handler, and this is one.
        if (resort := logging.lastResort) and record.levelno >= resort.level:
            logger: logging.Logger | None = logging.getLogger(record.name)
            while logger and logger.handlers in ([], [self]):
                logger = logger.parent if logger.propagate else None
            if logger is None:
                resort.handle(record)
