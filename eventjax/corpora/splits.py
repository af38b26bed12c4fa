"""A config's `data` as train, dev and test."""

import logging
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from eventjax.corpora import arrow, folders, formats, membership
from eventjax.corpora.checks import checked_documents
from eventjax.corpora.copies import text_of, texts_of
from eventjax.corpora.draws import draw_dev, draw_share
from eventjax.corpora.membership import PREFIXES, Parts, split_of
from eventjax.corpora.placement import Placement
from eventjax.document import Document, count_sentences, sentences_of
from eventjax.errors import UserError, suggest

log = logging.getLogger(__name__)

Given = Iterable[Document] | arrow.Dataset
Data = str | os.PathLike[str] | Given | Mapping[str, Given]

SAMPLE = Path(__file__).with_name("sample")
LAYOUT = "files or folders whose names start with train, dev (or valid) and test"


@dataclass
class Splits:
    train: list[Document]
    dev: list[Document]
    test: list[Document]  # may be empty


def load_splits(
    data: Data,
    seed: int,
    format: str | None = None,
    label_column: str | None = None,
    train_share: float = 1.0,
    layer: str | None = None,
) -> Splits:
    """Reads a folder, `sample`, a named corpus or `tfds:NAME`, or takes documents.

    Documents are a list to train on, or a dict of lists under train, dev and test; a Hugging Face
    dataset serves as a list. `seed` draws a missing dev, and then `train_share` of train. `layer`
    is where plain spans go.
    """
    if isinstance(data, str | os.PathLike):
        name, remedy = os.fspath(data), f"It needs {LAYOUT}."
        parts = _read_parts(name, format or None, label_column or None, layer)
    else:
        name, remedy = "data", 'Give a list of Documents, or a dict with one under "train".'
        parts = _given_parts(data, format or None, label_column or None, layer)
    parts = membership.without_predictions(parts)
    documents, origins = {}, {}
    for split in PREFIXES:
        own = {part: parts[part] for part in parts if split_of(part) == split}
        own = membership.without_copies(own, split)
        documents[split] = [document for part in own.values() for document in part]
        origins[split] = _listed(list(own))
    splits = Splits(**documents)
    if not count_sentences(splits.train):
        raise UserError(f"{name} has no training sentences. {remedy}")
    if not count_sentences(splits.dev):
        if count_sentences(splits.train) == 1:
            raise UserError(f"{name} has one training sentence and no dev set. Add more data.")
        splits.train, splits.dev = draw_dev(splits.train, seed)
        origins["dev"] = "drawn from train, as there is no dev set"
    splits.train = draw_share(splits.train, train_share, seed)
    for split, kept in vars(splits).items():
        if kept:
            sizes = _counted(count_sentences(kept), "sentence"), _counted(len(kept), "document")
            log.info(f"{split}: {' in '.join(sizes)} ({origins[split]})")
    return splits


def count_overlap(splits: Splits) -> dict[str, dict[str, int]]:
    """Under keys such as "test in train": how many `sentences`, `of` how many, where any."""
    overlap = {}
    for (seen, earlier), (scored, later) in combinations(vars(splits).items(), 2):
        known = texts_of(sentences_of(earlier))
        if shared := sum(text_of(sentence) in known for sentence in sentences_of(later)):
            overlap[f"{scored} in {seen}"] = {"sentences": shared, "of": count_sentences(later)}
    return overlap


def _given_parts(
    data: Given | Mapping[str, Given],
    format: str | None,
    label_column: str | None,
    layer: str | None,
) -> Parts:
    given = data if isinstance(data, Mapping) else {"train": data}
    for key in given:
        if not (isinstance(key, str) and split_of(key)):
            raise UserError(f"data has the key {key!r:.60}. Its keys are train, dev and test.")
    datasets = {key: items for key, items in given.items() if isinstance(items, arrow.Dataset)}
    read = formats.read_together(datasets.values(), format, label_column, layer)
    return dict(zip(datasets, read, strict=True)) | {
        key: checked_documents(items, f"data[{key!r}]" if given is data else "data")
        for key, items in given.items()
        if key not in datasets
    }


def _read_parts(
    data: str, format: str | None, label_column: str | None, layer: str | None
) -> Parts:
    folder = Path(data).expanduser()
    if data and folder.is_dir():
        return _read_folder(folder, format, label_column, layer)
    if data == "sample":
        return _read_folder(SAMPLE, "notes")
    if data.startswith("tfds:"):
        from eventjax.corpora import tfds

        place = Placement(layer or "triggers").place  # with no links, none is left to finish
        parts = tfds.load(data.removeprefix("tfds:"), label_column)
        return {name: list(map(place, documents)) for name, documents in parts.items()}
    if folder.is_file():
        raise UserError(f"data is the file {data}. Give a folder of {LAYOUT}.")
    from eventjax.corpora import named

    if data not in named.CORPORA:
        remedy = suggest(data, ["sample", *named.CORPORA])
        raise UserError(f"There is no folder or corpus {data!r}. {remedy}")
    return _read_folder(named.fetch(data))


def _read_folder(
    folder: Path,
    format: str | None = None,
    label_column: str | None = None,
    layer: str | None = None,
) -> Parts:
    paths = {}
    for path in folders.entries(folder, formats.companions()):
        if not split_of(path.name):
            continue
        if reason := membership.why_left_out(path):
            log.warning(f"{path.name} is left out: {reason}.")
        else:
            paths[path.name] = path
    parts = formats.read_together(paths.values(), format, label_column, layer)
    return dict(zip(paths, parts, strict=True))


def _listed(names: list[str], most: int = 8) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def _counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"
