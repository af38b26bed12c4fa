"""How a message quotes a value from a file: escaped, and cut to fit a line."""

from reprlib import Repr

_brief = Repr()
_brief.maxstring = 80
brief = _brief.repr
