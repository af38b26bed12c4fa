"""A saved model's folder, on disk or in a bucket: finding it, and never mixing two models in it."""

import filecmp
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from eventjax.buckets import Bucket, is_remote
from eventjax.errors import UserError
from eventjax.saving import draft_folder, duplicate
from eventjax.workdir import MANIFEST, MODEL, read_record

# What any model keeps in its folder. Other files there are the user's, and stay.
_PART = re.compile(
    r"(model\.json|weights\.npz|doc2vec\.npz|vectors\.json|vectors-.*\.npy|predicates|ends|encoder|chain)(/.*)?"
)


def open_model(workdir: str | Path) -> tuple[Path, dict[str, Any]]:
    """The folder of a workdir's model, fetched if it is in a bucket, and its manifest."""
    root = Bucket(str(workdir)).cached(MODEL) if is_remote(workdir) else Path(workdir)
    folder = root.expanduser() / MODEL
    if not (folder / MANIFEST).is_file():
        raise UserError(
            f"There is no model in {workdir}. Give the workdir that training printed, "
            "such as runs/db_lstm8-sample."
        )
    return folder, read_record(folder / MANIFEST)


def link_model(source: Path, target: Path, pattern: str = "*") -> None:
    """Gives one workdir the files of another's model, which may hold gigabytes of vectors.

    Sharing is safe, since a model's files are replaced and never written to.
    """
    for file in filter(Path.is_file, (source / MODEL).rglob(pattern)):
        link = target / file.relative_to(source)
        link.parent.mkdir(parents=True, exist_ok=True)
        duplicate(file, link)


@contextmanager
def new_model(address: str | Path) -> Iterator[Path]:
    """Yields an empty workdir, whose model replaces the one at `address` if all goes well."""
    with _in_bucket(str(address)) if is_remote(address) else _on_disk(address) as draft:
        yield draft


@contextmanager
def _on_disk(address: str | Path) -> Iterator[Path]:
    workdir = Path(address).expanduser()
    target = workdir / MODEL
    try:
        target.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"Cannot save in {address}: {error.strerror}. Give a folder.") from None
    with draft_folder(target) as draft:
        yield draft
        new = draft / MODEL
        if (workdir / "run.json").exists():
            names = [path.relative_to(new) for path in new.rglob("*") if path.is_file()]
            if filecmp.cmpfiles(new, target, names, shallow=False)[0] != names:
                raise _holds_a_run(address)
            return
        # The manifest goes first and comes last, so parts of two models never load as one.
        old = [path for path in target.iterdir() if _PART.fullmatch(path.name)]
        for path in sorted(old, key=lambda path: path.name != MANIFEST):
            path.rename(draft / path.name)
        for path in sorted(new.iterdir(), key=lambda path: path.name == MANIFEST):
            path.rename(target / path.name)


@contextmanager
def _in_bucket(address: str) -> Iterator[Path]:
    bucket = Bucket(address)
    if bucket.has("run.json"):
        raise _holds_a_run(address)
    with tempfile.TemporaryDirectory() as draft:
        yield Path(draft)
        old = [name for name in bucket.files(MODEL) if _PART.fullmatch(name.partition("/")[2])]
        bucket.exchange(old, Path(draft), last=f"{MODEL}/{MANIFEST}")


def _holds_a_run(address: str | Path) -> UserError:
    return UserError(
        f"{address} holds a training run, whose checkpoints and scores belong to its own model. "
        "Save in another folder."
    )
