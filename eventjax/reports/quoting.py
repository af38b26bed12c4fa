"""Users' text, made fit to show."""


def visible(name: str) -> str:
    """A name in a table, where two that differ must not look the same."""
    return name if name.isprintable() else repr(name)


def shorten(text: str, limit: int = 60) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"
