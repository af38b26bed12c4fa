"""SemEval-2010 Task 8's training file and its labelled test file, read as published."""

from pathlib import Path

from eventjax.downloads import GITHUB_FILES, download_all

COPY = f"{GITHUB_FILES}/sahitya0000/Relation-Classification"
CORPUS = f"{COPY}/8eebbf2727013aaaa5ecd18b1f4732bd848e1e1c/corpus"
URLS = {
    "train.txt": f"{CORPUS}/SemEval2010_task8_training/TRAIN_FILE.TXT",
    "test.txt": f"{CORPUS}/SemEval2010_task8_testing_keys/TEST_FILE_FULL.TXT",
}
CHECKSUM = "fb1a1945246403d9d2d5c2c34451c7907968e5341dc8f6ef634a2b9b5b51a652"


def prepare(folder: Path) -> None:
    for name, text in download_all("SemEval-2010 Task 8", URLS, CHECKSUM, folder).items():
        (folder / name).write_bytes(text.encode())
