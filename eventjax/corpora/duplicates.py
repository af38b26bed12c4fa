"""Files that say again what another file says, in corpora as their publishers ship them."""

import re
from collections.abc import Iterator
from pathlib import Path

from eventjax.corpora.source import plain_name, plain_suffix

ACE_PASSES = ("timex2norm", "adj", "fp1", "fp2")  # folders, the best first
BRAT = (".ann", ".a1", ".a2")

# wsj_0001.v4_gold_conll, and the other layers and versions of the same document
_ONTONOTES = re.compile(
    r"(.+)\.(?:(?:v\d+_)?(?:(gold)|(gold_parse)|auto)_(?:(conll)|skel)"
    r"|onf|parse|prop|name|coref|sense|speaker|parallel)"
)


def among(paths: list[Path]) -> Iterator[tuple[Path, str]]:
    """Those of one folder's entries that others stand for, each with what it is."""
    names = {path: plain_name(path) for path in paths}
    for path in _lesser_ontonotes(names):
        yield path, "files that repeat a _conll file's document"
    for path in _beside_brat(names):
        yield path, "files named after a brat document"
    for path in _packaging(names):
        yield path, "the LDC's documentation and lists"


def in_lesser_passes(folders: dict[str, list[Path]]) -> Iterator[Path]:
    """Given the files in each of ACE's passes, those that a better pass also holds."""
    seen: set[str] = set()
    for files in (folders[name] for name in ACE_PASSES if name in folders):
        yield from (path for path in files if plain_name(path) in seen)
        seen.update(map(plain_name, files))


def is_skeleton(path: Path) -> bool:
    """OntoNotes' and PropBank's annotation with its words masked."""
    return plain_suffix(path).endswith("_skel")


def _lesser_ontonotes(names: dict[Path, str]) -> Iterator[Path]:
    matches = {path: match for path, name in names.items() if (match := _ONTONOTES.fullmatch(name))}
    best: dict[str, Path] = {}
    for path in sorted(matches, key=lambda path: (not matches[path][2], not matches[path][3])):
        if matches[path][4]:
            best.setdefault(matches[path][1], path)
    return (path for path, match in matches.items() if best.get(match[1], path) != path)


def _beside_brat(names: dict[Path, str]) -> Iterator[Path]:
    """The BioNLP tasks ship each document as JSON too, and tools leave their conversions."""
    parts = {path: name.lower().rpartition(".") for path, name in names.items()}
    texts = {stem for stem, _, suffix in parts.values() if suffix == "txt"}
    documents = {stem for stem, _, suffix in parts.values() if f".{suffix}" in BRAT} & texts
    for path, (stem, _, suffix) in parts.items():
        if stem in documents and f".{suffix}" not in (".txt", *BRAT) and path.is_file():
            yield path


def _packaging(names: dict[Path, str]) -> Iterator[Path]:
    present = set(names.values())
    if present >= {"data", "docs", "index.html"}:
        return (path for path, name in names.items() if name != "data")
    ace = not present.isdisjoint(ACE_PASSES)
    ontonotes = present == {"annotations", "metadata"}
    return (
        path
        for path, name in names.items()
        if (ace and name == "FileList") or (ontonotes and name == "metadata")
    )
