"""PropBank publishes skeletons, with the words masked; Universal Dependencies has the words."""

from collections.abc import Iterator
from pathlib import Path

from eventjax.corpora.publishers import SPLITS
from eventjax.downloads import GITHUB_FILES, download_all

PROPBANK = f"{GITHUB_FILES}/propbank/propbank-release/4abade0b53ce4a181e1d98b3518101c1a44d395a"
TREEBANK = f"{GITHUB_FILES}/UniversalDependencies/UD_English-EWT/r2.2/not-to-release/sources"
LISTS_CHECKSUM = "ebdae4ca37030b9f74ff4696410e3aa962a646768bb4d8f3fcd44467c278f28c"
SKELETONS_CHECKSUM = "427c933a732f967dbe7b354edd703603a7b1229d36a53a28b26c8962fe9c5335"
WORDS_CHECKSUM = "3f9247a2f230c4d73164d7ee5f62825bc1f71969f4257e8286c3dced777cdd5f"
WORD_COLUMN = 3


def prepare(folder: Path) -> None:
    splits = _document_names(folder)
    listed = [name for names in splits.values() for name in names]
    urls = {name: f"{PROPBANK}/data/google/ewt/{name}.gold_skel" for name in listed}
    # 29 of the listed documents have no skeleton.
    skeletons = download_all("PropBank's roles", urls, SKELETONS_CHECKSUM, folder, missing_ok=True)
    urls = {name: f"{TREEBANK}/{name.replace('/00/', '/')}.conllu" for name in skeletons}
    trees = download_all("the treebank's words", urls, WORDS_CHECKSUM, folder)
    for split, names in splits.items():
        texts = (unmask(skeletons[name], trees[name]) for name in names if name in skeletons)
        (folder / f"{split}.gold_conll").write_bytes("".join(texts).encode())


def unmask(skeleton: str, conllu: str) -> str:
    """One document's rows, with its words in place."""
    sentences = skeleton.strip().split("\n\n"), conllu.strip().split("\n\n")
    lines = []
    for rows, tree in zip(*sentences, strict=True):
        for row, word in zip(rows.split("\n"), _words(tree), strict=True):
            columns = row.split()
            columns[WORD_COLUMN] = word
            lines.append(" ".join(columns) + "\n")
        lines.append("\n")
    return "".join(lines)


def _words(tree: str) -> Iterator[str]:
    for row in tree.split("\n"):
        number, *columns = row.split("\t")
        if number.isdigit():  # not a comment, nor an empty node such as 8.1
            yield from columns[0].split("\N{SOFT HYPHEN}")  # PropBank has two tokens there


def _document_names(folder: Path) -> dict[str, list[str]]:
    urls = {split: f"{PROPBANK}/docs/evaluation/ewt.{split}.txt" for split in SPLITS}
    return {
        split: [name.removesuffix(".conllu") for name in text.split()]  # as dev's names end
        for split, text in download_all("PropBank's splits", urls, LISTS_CHECKSUM, folder).items()
    }
