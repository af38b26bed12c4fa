"""Which of a folder's files are data, and what their documents are called."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from eventjax.corpora import arrow, duplicates
from eventjax.corpora.companions import beside, split_name
from eventjax.corpora.unread import Unread

_NOT_DATA = re.compile(
    r"\..*|(readme|licen[cs]e)(\..*)?|.*\.conf|.*~|__macosx|thumbs\.db|desktop\.ini", re.IGNORECASE
)


def entries(folder: Path, companions: dict[str, str], unread: Unread | None = None) -> list[Path]:
    """A folder's files and folders in name order, less the files that another's reader opens
    and those that repeat another, which are counted in `unread`.

    A companion with no main file stays in, so that it is refused rather than lost.
    """

    def has_main_file(path: Path) -> bool:
        name, suffix = split_name(path, tuple(companions))
        return suffix in companions and beside(path, name, companions[suffix]) is not None

    paths = sorted(path for path in folder.iterdir() if not _NOT_DATA.fullmatch(path.name))
    paths = [path for path in paths if not arrow.is_bookkeeping(path)]
    repeats = dict(duplicates.among(paths))
    if unread:
        unread.counts.update(repeats.values())
    return [path for path in paths if path not in repeats and not has_main_file(path)]


def files(folder: Path, companions: dict[str, str], unread: Unread | None = None) -> Iterator[Path]:
    """The data files at any depth."""
    found = {
        path.name: list(files(path, companions, unread)) if path.is_dir() else [path]
        for path in entries(folder, companions, unread)
    }
    repeats = set(duplicates.in_lesser_passes(found))
    if unread:
        unread.count("documents that a better pass of ACE also holds", len(repeats))
    yield from (path for paths in found.values() for path in paths if path not in repeats)


def names(folder: Path, paths: list[Path]) -> dict[Path, str]:
    """For the files that share a stem, names that tell them apart: `2021/jan`, or `jan.txt`."""
    stems = {path: split_name(path, (".apf.xml",))[0] for path in paths}
    namesakes = Counter(stems.values())
    siblings = Counter((path.parent, stem) for path, stem in stems.items())
    return {
        path: (path if siblings[path.parent, stem] > 1 else path.with_name(stem))
        .relative_to(folder)
        .as_posix()
        for path, stem in stems.items()
        if namesakes[stem] > 1
    }
