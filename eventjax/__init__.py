"""Finds what happened in text. docs/python.md describes these names."""

import importlib
from typing import TYPE_CHECKING, Any

from eventjax import display

# Imported on first use, so that commands that need no JAX start without it.
_HOMES = {
    "Chain": "model.predictor",
    "Document": "document",
    "Frame": "document",
    "Relation": "document",
    "Sentence": "document",
    "Span": "document",
    "UserError": "errors",
    "keep_freed_memory": "runtime",
    "load": "recipes.loading",
    "load_config": "config_files",
    "read": "corpora.formats",
    "rows": "reports.rows",
    "score": "scoring.documents",
    "sweep": "sweeps.sweep",
    "train": "runs",
    "write": "corpora.formats",
}
__all__ = list(_HOMES)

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
    from eventjax.reports.rows import rows as rows
    from eventjax.runs import train as train
    from eventjax.runtime import keep_freed_memory as keep_freed_memory
    from eventjax.scoring.documents import score as score
    from eventjax.sweeps.sweep import sweep as sweep


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'eventjax' has no attribute {name!r}")
    return getattr(importlib.import_module(f"eventjax.{_HOMES[name]}"), name)


def _as_html(document: "Document") -> str:
    from eventjax.reports.notebook import as_html

    return as_html(document)


display.as_html = _as_html
