"""Parquet and Arrow files, and Hugging Face's datasets, as lines of JSON for the JSON readers.

A class number becomes its name, where Hugging Face's features give one.
"""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from eventjax.corpora.records import InvalidRecord, Record
from eventjax.corpora.source import Source
from eventjax.errors import UserError

SUFFIXES = (".parquet", ".arrow", ".feather")
CHUNK_ROWS = 1000


@runtime_checkable
class Dataset(Protocol):
    """What is used of a `datasets.Dataset` or `IterableDataset`."""

    features: Any

    def with_format(self, type: None) -> Iterable[Record]: ...


def is_table(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def is_bookkeeping(path: Path) -> bool:
    """What `save_to_disk` writes beside the rows, and what `map` has cached there."""
    if path.name in ("dataset_info.json", "state.json") or path.match("cache-*.arrow"):
        return path.with_name("dataset_info.json").is_file()
    return path.name == "dataset_dict.json"


def name_of(dataset: Dataset) -> str:
    return str(getattr(dataset, "split", None) or "dataset")


def dataset_chunks(dataset: Dataset, unopened: Source) -> Iterator[Source]:
    features = dataset.features.to_dict() if dataset.features else {}
    return _chunks(dataset.with_format(None), features, unopened)


def file_chunks(unopened: Source) -> Iterator[Source]:
    import pyarrow

    try:
        with unopened.path.open("rb") as file:
            schema, batches = _opened(file)
            described = json.loads((schema.metadata or {}).get(b"huggingface", b"{}"))
            features = described.get("info", {}).get("features", {})
            yield from _chunks(
                (r for batch in batches for r in batch.to_pylist()), features, unopened
            )
    except (OSError, ValueError, pyarrow.ArrowException) as error:
        reason = getattr(error, "strerror", None) or str(error).partition("\n")[0].rstrip(".")
        remedy = "Check the path, or download or save the file again."
        raise UserError(f"Cannot read {unopened.path}: {reason}. {remedy}") from None


def _opened(file: Any) -> tuple[Any, Iterable[Any]]:
    """The schema and the batches of rows. Hugging Face saves Arrow's stream, pandas its file."""
    from pyarrow import ipc, parquet

    if file.name.lower().endswith(".parquet"):
        table = parquet.ParquetFile(file)
        return table.schema_arrow, table.iter_batches(CHUNK_ROWS, use_threads=False)
    if file.peek().startswith(b"ARROW1"):
        reader = ipc.open_file(file)
        return reader.schema, map(reader.get_batch, range(reader.num_record_batches))
    reader = ipc.open_stream(file)
    return reader.schema, reader


def _chunks(rows: Iterable[Record], features: Record, unopened: Source) -> Iterator[Source]:
    unopened = replace(unopened, unit="row")
    classes = {key: feature for key, feature in features.items() if "ClassLabel" in repr(feature)}
    encoder = json.JSONEncoder(ensure_ascii=False, default=_placeholder)

    def lines() -> Iterator[str]:
        for number, row in enumerate(rows, 1):
            try:
                yield encoder.encode(_with_names(row, classes)) + "\n"
            except InvalidRecord as error:
                raise unopened.error(number, str(error)) from None

    remaining, before = lines(), 0
    while text := "".join(islice(remaining, CHUNK_ROWS)):
        yield replace(unopened, text=text, lines_before=before)
        before += CHUNK_ROWS


def _placeholder(value: object) -> str:
    """For dates, images and the like, which no reader takes."""
    return type(value).__name__


def _with_names(value: Any, feature: Any) -> Any:
    """A withheld class, which is -1, becomes None, and so does a list of them."""
    match value, feature:
        case int(), {"_type": "ClassLabel", "names": list(names)}:
            if value >= len(names):
                problem = f"class {value} has no name: the features name {len(names)}."
                raise InvalidRecord(f"{problem} Correct the class, or add its name.")
            return names[value] if value >= 0 else None
        case (list(), [inner]) | (list(), {"feature": inner}):
            items = [_with_names(item, inner) for item in value]
            return None if items and not any(item is not None for item in items) else items
        case list(), {"_type": "ClassLabel"}:  # a sequence of objects is stored as lists by field
            return _with_names(value, [feature])
        case dict(), dict():
            fields = feature.get("feature", {}) if "_type" in feature else feature
            return {key: _with_names(item, fields.get(key)) for key, item in value.items()}
    return value
