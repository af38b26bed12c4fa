"""Sapienza NLP's event triggers, whose JSONL of tokens and labels is read as published."""

from pathlib import Path

from eventjax.corpora.publishers import SPLITS
from eventjax.downloads import GITHUB_FILES, download_all

SAPIENZA = f"{GITHUB_FILES}/SapienzaNLP/nlp2023-hw1/32bafcd889e685aa77ee7874f2e7253b872b81db"
CHECKSUM = "8052f93c30058353414016e35ef7406ab81690bfd35fb70d7250239de6aa3018"


def prepare(folder: Path) -> None:
    urls = {f"{split}.jsonl": f"{SAPIENZA}/data/{split}.jsonl" for split in SPLITS}
    for name, text in download_all("Sapienza's events", urls, CHECKSUM, folder).items():
        (folder / name).write_bytes(text.encode())
