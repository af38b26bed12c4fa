"""Replacing a file in one step, so that a failure or a kill leaves the old one whole."""

import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from eventjax.errors import UserError

DRAFT_PREFIX = ".eventjax-"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a path to write, with the same name; it becomes `path` if all goes well."""
    if path.exists() and not path.is_file():  # a pipe or a device must stay what it is
        yield path
        return
    target = path.resolve()
    # A folder, so that the draft has the file's own name and the usual permissions.
    with draft_folder(target.parent) as folder:
        draft = folder / path.name
        yield draft
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


@contextmanager
def draft_folder(parent: Path) -> Iterator[Path]:
    """A temporary folder, locked for as long as its process lives."""
    remove_dead_drafts(parent)
    with ExitStack() as held:
        while True:  # another process may take it for dead before it is locked
            folder = Path(tempfile.mkdtemp(prefix=DRAFT_PREFIX, dir=parent))
            with suppress(OSError):  # where there are no locks, nobody removes it either
                held.enter_context(_locked(folder, alone=False))
            if folder.exists():
                break
        held.callback(shutil.rmtree, folder, ignore_errors=True)
        yield folder


def remove_dead_drafts(parent: Path, pattern: str = "") -> None:
    """Removes what killed processes left in `parent`, or in its folders that match `pattern`."""
    for folder in list(parent.glob(f"{pattern}{DRAFT_PREFIX}*")):
        with suppress(OSError), _locked(folder, alone=True):
            shutil.rmtree(folder)


@contextmanager
def _locked(folder: Path, alone: bool) -> Iterator[None]:
    """Raises OSError if the lock is wanted alone and is held, or if folders cannot be locked."""
    if sys.platform == "win32":
        raise OSError
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB if alone else fcntl.LOCK_SH)
        yield
    finally:
        os.close(descriptor)


def duplicate(source: Path, target: Path, link: bool = True) -> None:
    """Replaces `target` with a hard link, for a file that nobody will edit, or else with a copy."""
    with replacing(target) as draft:
        if link:
            with suppress(OSError):  # as between two file systems
                os.link(source.resolve(), draft)
        if not draft.exists():
            shutil.copyfile(source, draft)


@contextmanager
def reading_manifest(path: Path, subject: str) -> Iterator[dict]:
    """Yields an asset's manifest. A failure to read it, or the files that it names, is damage."""
    try:
        yield json.loads(path.read_bytes())
    except (OSError, EOFError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise UserError(
            f"The {subject} missing or damaged ({error}). "
            "Copy the whole folder again, or train again."
        ) from None
