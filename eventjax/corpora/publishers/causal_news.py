"""The Causal News Corpus V2, read as published. Its dev set serves as test, which is withheld."""

from pathlib import Path

from eventjax.downloads import GITHUB_FILES, download_all

CORPUS = f"{GITHUB_FILES}/tanfiona/CausalNewsCorpus/4796c7e89d9b346f8e1280dac441dacde2be6b86"
URLS = {
    "train.csv": f"{CORPUS}/data/V2/train_subtask2_grouped.csv",
    "test.csv": f"{CORPUS}/data/V2/dev_subtask2_grouped.csv",
}
CHECKSUM = "b4c75c01ade40a03a6b424fc79eb0a6f5104fd46974973a80ec7aa51d572cb69"


def prepare(folder: Path) -> None:
    for name, text in download_all("the Causal News Corpus", URLS, CHECKSUM, folder).items():
        (folder / name).write_bytes(text.encode())
