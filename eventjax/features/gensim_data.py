"""The word vectors that gensim-data publishes.

`gensim.downloader` draws on standard output, waits for ever on a silent server, and fetches a
Python file with each table. So the table alone is fetched here, from the same addresses.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from eventjax.cache import cache_folder
from eventjax.errors import UserError

REPOSITORY = "RaRe-Technologies/gensim-data"
# Not ConceptNet or RusCorpora: their keys, such as /c/en/flood, have prefixes or tags.
NAMES = (
    *(f"glove-wiki-gigaword-{dim}" for dim in (50, 100, 200, 300)),
    *(f"glove-twitter-{dim}" for dim in (25, 50, 100, 200)),
    "fasttext-wiki-news-subwords-300",
    "word2vec-google-news-300",
)


@contextmanager
def published_file(name: str) -> Iterator[Path]:
    """gensim's own copy if it has one, or else a download that is deleted after use."""
    gensim_folder = Path(os.environ.get("GENSIM_DATA_DIR") or Path.home() / "gensim-data")
    if (path := gensim_folder / name / f"{name}.gz").is_file():
        yield path
        return

    from eventjax import downloads

    index = f"{downloads.GITHUB_FILES}/{REPOSITORY}/master/list.json"
    try:
        checksum = json.loads(downloads.download(index))["models"][name]["checksum"]
    except (ValueError, LookupError, TypeError):
        raise UserError(
            f"{index} gives no checksum for {name}. Download the vectors and give their path."
        ) from None
    path = cache_folder("vectors") / f"{name}.gz"
    url = f"https://github.com/{REPOSITORY}/releases/download/{name}/{name}.gz"
    downloads.download_file(url, path, f"md5:{checksum}")
    try:
        yield path
    finally:
        path.unlink()
