"""The one rule for which files and documents of a corpus join a split."""

import logging
import re
from collections import Counter
from functools import cache
from operator import itemgetter
from pathlib import Path

from eventjax.corpora.copies import annotations, texts_of
from eventjax.document import Document, layers_of, only_gold, sentences_of
from eventjax.errors import UserError

log = logging.getLogger(__name__)

Parts = dict[str, list[Document]]  # the documents of each file or folder, by its name

PREFIXES = {"train": ("train",), "dev": ("dev", "valid"), "test": ("test",)}
AS_GOLD = "To use predictions as annotation, pass them through `eventjax convert --as-gold`."
_PREDICTIONS = re.compile(r"(?<![a-z])pred(s|icted|ictions?)?(?![a-z])", re.IGNORECASE)
_BACKUPS = (".bak", ".backup", ".old", ".orig", ".tmp")


def split_of(name: str) -> str | None:
    """The split that a name begins with."""
    return next((split for split in PREFIXES if name.lower().startswith(PREFIXES[split])), None)


def why_left_out(path: Path) -> str | None:
    """Why a file or folder that is named after a split does not join it."""
    if _PREDICTIONS.search(path.name):
        return "its name says that it holds predictions"
    if path.suffix.lower() in _BACKUPS and path.with_suffix("").exists():
        return f"it is a backup of {path.stem}"
    if (path / "run.json").is_file():
        return "it is a run's workdir"
    return None


def has_splits(folder: Path) -> bool:
    return any(split_of(entry.name) == "train" for entry in folder.glob("*"))


def split_joined_by(file: Path) -> str | None:
    """The split that a file would be read into, if it or its folder lies in a corpus."""
    file = file.resolve()
    for entry in file, file.parent:
        if (split := split_of(entry.name)) and not why_left_out(entry):
            beside = (other for other in entry.parent.glob("*") if other != file)
            if any(split_of(other.name) == "train" and not why_left_out(other) for other in beside):
                return split
    return None


def without_predictions(parts: Parts) -> Parts:
    """Leaves out what models wrote, and then the documents that have nothing else to add."""
    if not any(document.predicted for documents in parts.values() for document in documents):
        return parts
    unmarked = (d for documents in parts.values() for d in documents if not d.predicted)
    known, kept = texts_of(sentences_of(unmarked)), {}
    for name, documents in parts.items():
        if layers := sorted({layer for d in documents for layer in d.predicted or ()}):
            log.warning(f"A model wrote the {', '.join(layers)} of {name}: left out. {AS_GOLD}")
        kept[name] = [
            gold
            for given, gold in zip(documents, only_gold(documents), strict=True)
            if not given.predicted or (layers_of([gold]) and texts_of(gold.sentences) - known)
        ]
    return {name: documents for name, documents in kept.items() if documents}


def without_copies(parts: Parts, split: str) -> Parts:
    """Leaves out a part that only repeats another. Two versions of a scored text are refused."""
    if len(parts) < 2:
        return parts
    texts = {name: texts_of(sentences_of(documents)) for name, documents in parts.items()}
    fullest_first = sorted(
        parts, key=lambda n: (-len(texts[n]), -len(layers_of(parts[n])), -len(parts[n]), len(n))
    )
    kept = dict(parts)
    owners: dict[str, str] = {}
    annotations_of = cache(lambda name: annotations(parts[name]))
    for name in fullest_first:
        sources = Counter(owners.setdefault(text, name) for text in texts[name])
        source, shared = max(sources.items(), key=itemgetter(1), default=(name, 0))
        if source == name or 2 * shared <= len(texts[name]):
            continue
        ours, theirs = annotations_of(source), annotations_of(name)
        if disputed := {key[0] for key in theirs if key in ours and not theirs[key] <= ours[key]}:
            problem = f"{source} and {name} give the same text different {min(disputed)}."
            if split != "train":
                raise UserError(
                    f"{problem} Only one can be {split}'s gold. Move the other out of the folder, "
                    "or if it holds predictions, put .pred in its name."
                )
            log.warning(f"{problem} Both are learned from.")
        elif shared == len(texts[name]) and theirs.keys() <= ours.keys():
            log.warning(f"{name} is left out: it is a copy of what {source} holds.")
            del kept[name]
    return kept
