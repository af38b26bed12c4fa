"""LitBank's events and nested entities, split as in the paper on its events."""

from itertools import chain
from pathlib import Path

from eventjax.corpora import formats
from eventjax.corpora.publishers import SPLITS
from eventjax.document import Document, Sentence, Span
from eventjax.downloads import GITHUB_FILES, download_all
from eventjax.text.tags import outermost_first, to_spans

LITBANK = f"{GITHUB_FILES}/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8"
PAPER = f"{GITHUB_FILES}/dbamman/ACL2019-literary-events/6629d35902226af7c7c0cea8972007232d06e392"
LISTS_CHECKSUM = "a13b6722808f4310a1e06aab0b586537e43ee54dbdf291b10d890dd863139be3"
EVENTS_CHECKSUM = "159a6315b24696d89961ab34369d75f36396031bdad0d112ff748ae8ab6ed601"
ENTITIES_CHECKSUM = "91800206b75d6dc230f31ae6ad2f80ea1915db3ff34dfd3ad32945be9d439dea"


def prepare(folder: Path) -> None:
    urls = {split: f"{PAPER}/data/{split}.ids" for split in SPLITS}
    lists = download_all("LitBank's splits", urls, LISTS_CHECKSUM, folder)
    books = [book for text in lists.values() for book in text.split()]
    events = _download("events", books, EVENTS_CHECKSUM, folder)
    entities = _download("entities", books, ENTITIES_CHECKSUM, folder)
    for split, text in lists.items():
        documents = (join_layers(book, events[book], entities[book]) for book in text.split())
        formats.write(documents, folder / f"{split}.jsonl")


def join_layers(book: str, events: str, entities: str) -> Document:
    """One book from its two files, each a token and its tags on a line."""
    layers = zip(_column(events, 0), _spans(events), _spans(entities), strict=True)
    return Document(
        book, [Sentence(tokens, triggers=found, entities=named) for tokens, found, named in layers]
    )


def _spans(text: str) -> list[list[Span]]:
    """Each column after the tokens is a layer of tags."""
    width = len(text.lstrip("\n").partition("\n")[0].rstrip("\t").split("\t"))
    layers = (to_spans(_column(text, index)) for index in range(1, width))
    return [sorted(chain(*own), key=outermost_first) for own in zip(*layers, strict=True)]


def _column(text: str, index: int) -> list[list[str]]:
    sentences = (block.strip("\n") for block in text.split("\n\n"))
    return [[row.split("\t")[index] for row in rows.split("\n")] for rows in sentences if rows]


def _download(layer: str, books: list[str], checksum: str, folder: Path) -> dict[str, str]:
    urls = {book: f"{LITBANK}/{layer}/tsv/{book}.tsv" for book in books}
    return download_all(f"LitBank's {layer}", urls, checksum, folder)
