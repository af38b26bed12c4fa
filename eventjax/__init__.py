"""Finds what happened in text. docs/python.md describes these names."""

import ast
import importlib
from pathlib import Path
from typing import TYPE_CHECKING, Any

# The one list of public names. Each is imported on first use, so that commands that need no JAX
# start without it.
if TYPE_CHECKING:
    from eventjax.config_files import load_config as load_config
    from eventjax.corpora.formats import read as read
    from eventjax.corpora.formats import write as write
    from eventjax.document import Document as Document
    from eventjax.document import Frame as Frame
    from eventjax.document import Relation as Relation
    from eventjax.document import Sentence as Sentence
    from eventjax.document import Span as Span
    from eventjax.errors import UserError as UserError
    from eventjax.model.predictor import Chain as Chain
    from eventjax.recipes.loading import load as load
    from eventjax.runs import train as train
    from eventjax.runtime import keep_freed_memory as keep_freed_memory
    from eventjax.scoring.documents import score as score
    from eventjax.sweeps.sweep import sweep as sweep

_HOMES = {
    alias.asname: str(node.module)
    for node in ast.walk(ast.parse(Path(__file__).read_bytes()))
    if isinstance(node, ast.ImportFrom)
    for alias in node.names
    if alias.asname
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'eventjax' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)
