"""The digests by which a run knows its inputs. Stored runs hold them, so they must never change."""

import ast
import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from eventjax.document import Frame, Relation, Sentence, Span

# Named here, so that a class can gain a field and keep its fingerprint.
_FIELDS = {
    Span: ("start", "end", "label", "score", "chars"),
    Frame: ("predicate", "arguments", "lemma"),
    Relation: ("head", "tail", "label", "score", "weight"),
    Sentence: ("tokens", "offsets", "triggers", "entities", "frames", "relations"),
}


def fingerprint(values: Iterable[Any]) -> str:
    """Of plain values, annotations, and lists or tuples of them."""
    digest = hashlib.sha256()
    for value in values:
        digest.update(_canonical(value).encode())
    return digest.hexdigest()


def _canonical(value: Any) -> str:
    if names := _FIELDS.get(type(value)):
        fields = (f"{name}={_canonical(getattr(value, name))}" for name in names)
        return f"{type(value).__name__}({', '.join(fields)})"
    if isinstance(value, list | tuple) and value and not isinstance(value[0], str | int):
        items = ", ".join(map(_canonical, value))
        return f"[{items}]" if isinstance(value, list) else f"({items})"
    return ascii(value)


def code_fingerprint(paths: Iterable[str | Path | None]) -> str:
    """Of Python files, less their comments and configs; empty for none."""
    statements = sorted(
        ast.unparse(node)
        for path in filter(None, set(paths))
        for node in ast.parse(Path(path).read_bytes()).body
        if getattr(node, "name", "") not in ("get_config", "get_study")
    )
    return fingerprint(statements) if statements else ""
