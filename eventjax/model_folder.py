"""Putting a saved model in its place, on disk or in a bucket, without mixing it with another."""

import filecmp
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from eventjax.buckets import Bucket, is_remote
from eventjax.errors import UserError
from eventjax.saving import draft_folder
from eventjax.workdir import MANIFEST, MODEL

# What any model keeps in its folder. Other files there are the user's, and stay.
_PART = re.compile(
    r"(model\.json|weights\.npz|doc2vec\.npz|vectors\.json|vectors-.*\.npy|predicates|encoder)(/.*)?"
)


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
