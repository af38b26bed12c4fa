"""Keeps a command's output from replacing what it reads, and from being read in its turn."""

import hashlib
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from eventjax.corpora import formats
from eventjax.corpora.companions import beside, split_name
from eventjax.corpora.membership import split_joined_by
from eventjax.errors import UserError


def refuse_replacing(output: str | Path, inputs: Iterable[str | Path]) -> None:
    """Refuses an output that is, under any name, an input, its companion or a file in it."""
    target = Path(output)
    if not target.is_file():
        return
    identity = target.stat()
    for source in inputs:
        for name, found in _identities(Path(source)):
            if os.path.samestat(identity, found):
                raise UserError(
                    f"The output {output} would replace the input {name}. Choose another name."
                )


def refuse_joining(output: str | Path, contents: str, remedy: str) -> None:
    """Refuses an output that the next training would read as gold."""
    if split := split_joined_by(Path(output)):
        raise UserError(
            f"The output {output} would join that corpus's {split} split, and its {contents} "
            f"would be taken for gold. {remedy}"
        )


def stamp(output: str | Path, source: str | Path) -> None:
    """Records, in a hidden file beside it, that a file inside the input folder is an output."""
    file = Path(output).resolve()
    if file.is_file() and Path(source).resolve() in file.parents:
        _stamp_of(file).write_bytes(_digest(file))


def is_earlier_output(file: Path) -> bool:
    """False again once someone has edited it, since it then holds their work."""
    file = file.resolve()
    return _stamp_of(file).is_file() and _stamp_of(file).read_bytes() == _digest(file)


def _stamp_of(file: Path) -> Path:
    return file.with_name(f".{file.name}.sha256")


def _digest(file: Path) -> bytes:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest().encode()


def _identities(source: Path) -> Iterator[tuple[object, os.stat_result]]:
    """The name and identity of each file that reading `source` could open."""
    if str(source) == "-":
        with suppress(OSError):  # no descriptor, as in a notebook
            yield "(standard input)", os.fstat(sys.stdin.fileno())
        return
    files = _files_under(source) if source.is_dir() else _with_companions(source)
    yield from ((file, file.stat()) for file in files if file.is_file())


def _files_under(folder: Path) -> Iterator[Path]:
    for parent, _, names in os.walk(folder, followlinks=True):
        files = (Path(parent, name) for name in names)
        yield from (file for file in files if not is_earlier_output(file))


def _with_companions(file: Path) -> list[Path]:
    table = formats.companions()
    name, suffix = split_name(file, (*table, *table.values()))
    main = table.get(suffix, suffix)
    suffixes = [main, *(companion for companion in table if table[companion] == main)]
    return [file, *filter(None, (beside(file, name, each) for each in suffixes if each != suffix))]
