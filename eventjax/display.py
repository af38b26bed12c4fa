"""The hook by which a Document draws itself. The package sets it, so documents need no reports."""

from collections.abc import Callable
from typing import Any

as_html: Callable[[Any], str]
