"""CSV that a spreadsheet opens safely, and shows as it was written."""

import csv
import logging
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TextIO

from eventjax.messages import one_line
from eventjax.saving import replacing

log = logging.getLogger(__name__)

MAX_ROWS, MAX_CELL = 1_048_576, 32_767  # Excel's; a cell's length is in UTF-16 units
OPENING = 40  # the characters in which a cell shows that it is words, and no date

# Where decimals take a comma, a spreadsheet also starts a cell after each semicolon.
_FORMULA = re.compile(r'^(?=\s*[=+\-@])|(?<=;)(?="*[=+\-@])')
_MONTHS = "january february march april may june july august september october november december"
_MONTH = "|".join(month[:n] for month in _MONTHS.split() for n in (len(month), 4, 3))
# The letters in values such as 3 May, 1e5, 3 pm and 2020-01-02T03:04Z.
_VALUE_LETTERS = re.compile(rf"{_MONTH}|(?<=\d) ?(?:[ap]m?|[etz])", re.IGNORECASE)
_CONSTANT = re.compile(r"true|false|#n/a|#[a-z/0]+[!?]", re.IGNORECASE)
_SHOWN_AS_WRITTEN = re.compile(r"0|[1-9][0-9]{0,10}")


def write_csv(path: Path, rows: Iterable[Iterable[Any]]) -> None:
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as stream:
        write_rows(stream, rows)


def write_rows(stream: TextIO, rows: Iterable[Iterable[Any]]) -> None:
    """Strings stay text. Excel needs the byte order mark to read UTF-8."""
    stream.write("\ufeff")
    writer = csv.writer(stream)
    for number, row in enumerate(rows):
        writer.writerow(_as_text(cell) if isinstance(cell, str) else cell for cell in row)
        if number == MAX_ROWS:
            log.warning(
                f"The table has more than the {MAX_ROWS:,} rows that Excel opens. "
                "Read it with another program, or split the input."
            )


def _as_text(cell: str) -> str:
    cell = _FORMULA.sub("'", one_line(cell))
    if not cell.startswith("'") and _is_value(cell.strip()):
        cell = f"'{cell}"
    if len(cell) > MAX_CELL // 2 and len(units := cell.encode("utf-16-le")) > 2 * MAX_CELL:
        cell = units[: 2 * MAX_CELL - 2].decode("utf-16-le", "ignore") + "…"
    return cell


def _is_value(text: str) -> bool:
    """Whether a spreadsheet might rewrite it as a number, date, time or constant."""
    if _CONSTANT.fullmatch(text):
        return True
    if not any(map(str.isdigit, text[:OPENING])):
        return False
    has_words = any(map(str.isalpha, _VALUE_LETTERS.sub("", text[:OPENING])))
    return not has_words and not _SHOWN_AS_WRITTEN.fullmatch(text)
