"""Corpora known by name: downloaded from their publishers once, verified and cached."""

import importlib
import logging
import shutil
from dataclasses import dataclass
from pathlib import Path

from eventjax.cache import cache_folder
from eventjax.errors import UserError, suggest

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Corpus:
    credit: str
    licence: str
    edition: str = ""  # ends the name of its folder, so that a copy prepared otherwise is not used


# Each is a module of eventjax.corpora.publishers, imported only to download it.
CORPORA = {
    "propbank_ewt": Corpus(
        credit="PropBank's roles on the English Web Treebank, by Palmer, Hwang, Bonial, O'Gorman "
        "and Gung (University of Colorado), with words from UD English-EWT r2.2",
        licence="CC BY-SA 4.0 for the annotations; the text is its authors'",
    ),
    "litbank": Corpus(
        credit="LitBank's events (Sims, Park and Bamman 2019) and entities (Bamman, Popat and "
        "Shen 2019)",
        licence="CC BY 4.0",
        edition="_nested",
    ),
    "causal_news": Corpus(
        credit="the Causal News Corpus V2's causes and effects (Tan et al. 2022, 2023)",
        licence="CC0",
    ),
    "sapienza_events": Corpus(
        credit="triggers released by Sapienza NLP, on sentences from MAVEN (Wang et al. 2020)",
        licence="none stated",
    ),
    "semeval2010_task8": Corpus(
        credit="SemEval-2010 Task 8's relations between nominals (Hendrickx et al. 2010), from a "
        "third party's copy",
        licence="CC BY 3.0",
    ),
}


def fetch(name: str) -> Path:
    """The folder that holds the corpus's train, dev and test files."""
    if name not in CORPORA:
        raise UserError(f"There is no corpus named {name!r}. {suggest(name, CORPORA)}")
    log.info("%s: %s. Licence: %s.", name, CORPORA[name].credit, CORPORA[name].licence)
    folder = cache_folder("corpora") / (name + CORPORA[name].edition)
    if not folder.is_dir():
        from filelock import FileLock

        with FileLock(cache_folder("locks") / name):
            if not folder.is_dir():  # another process may have held the lock to fetch it
                _prepare(name, folder)
    return folder


def _prepare(name: str, folder: Path) -> None:
    """The folder gets its name last, so one that exists is whole."""
    from eventjax.downloads import kept_files

    publisher = importlib.import_module(f"eventjax.corpora.publishers.{name}")
    partial = folder.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)  # a killed run's
    partial.mkdir(parents=True)
    try:
        publisher.prepare(partial)
        partial.rename(folder)
        shutil.rmtree(kept_files(partial), ignore_errors=True)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
