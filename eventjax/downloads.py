"""Files from their publishers, or from the server that $EVENTJAX_MIRROR names."""

import hashlib
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import pooch
import requests
from requests.adapters import HTTPAdapter, Retry
from rich.console import Console
from rich.progress import Progress

from eventjax.errors import UserError

GITHUB_FILES = "https://raw.githubusercontent.com"
TIMEOUT_SECONDS = 20
CONNECTIONS = 8
# A busy server is asked again. An unreachable one is not: offline, the answer should be prompt.
RETRY = Retry(
    total=5, connect=0, read=1, backoff_factor=1, status_forcelist=(429, 500, 502, 503, 504)
)

pooch.get_logger().setLevel("WARNING")  # it would repeat what the progress bar shows


def download_file(url: str, path: Path, checksum: str) -> None:
    """Streams one large file to `path`, which appears only if it matches, say, "md5:..."."""

    def stream(url: str, temporary: str, _: object) -> None:
        with _get(url) as response, open(temporary, "wb") as file, _progress() as progress:
            response.raise_for_status()
            size = int(response.headers.get("content-length", 0)) or None
            task = progress.add_task(f"Downloading {path.name}", total=size)
            for chunk in response.iter_content(2**20):
                progress.advance(task, file.write(chunk))

    try:
        pooch.retrieve(url, checksum, path.name, path.parent, downloader=stream)
    except ValueError:
        raise _checksum_error(path.name) from None


def download_all(
    title: str,
    urls: Mapping[str, str],
    checksum: str,
    corpus: Path | None = None,
    missing_ok: bool = False,
) -> dict[str, str]:
    """The texts of many small files, under the keys of `urls`, if together they match.

    Each file is kept beside the folder `corpus`, so that the next try asks only for the rest.
    """
    kept = corpus and kept_files(corpus) / checksum[:16]

    def get(url: str) -> bytes:
        if not kept:
            return download(url, missing_ok)
        path = kept / hashlib.sha256(url.encode()).hexdigest()[:32]
        if not path.exists():
            content, draft = download(url, missing_ok), path.with_suffix(".partial")
            kept.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(content)
            draft.replace(path)
        return path.read_bytes()

    with ThreadPoolExecutor(CONNECTIONS) as pool, _progress() as progress:
        # The first failure cancels the requests that have not begun.
        results = pool.map(get, urls.values())
        tracked = progress.track(results, len(urls), description=f"Downloading {title}")
        files = {key: content for key, content in zip(urls, tracked, strict=True) if content}
    if joint_checksum(map(blob_id, files.values())) != checksum:
        if kept:
            shutil.rmtree(kept, ignore_errors=True)
        raise _checksum_error(title)
    return {key: content.decode() for key, content in files.items()}


def kept_files(corpus: Path) -> Path:
    """Where the downloads for a corpus wait until it is whole."""
    return corpus.with_suffix(".downloads")


def download(url: str, missing_ok: bool = False) -> bytes:
    with _get(url) as response:
        if missing_ok and response.status_code == 404:
            return b""
        response.raise_for_status()
        return response.content


def blob_id(content: bytes) -> str:
    """Git's name for a file's content, so `git ls-tree` can confirm a checksum."""
    return hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()


def joint_checksum(blob_ids: Iterable[str]) -> str:
    return hashlib.sha256("".join(blob_ids).encode()).hexdigest()


def _checksum_error(name: str) -> UserError:
    return UserError(
        f"The download of {name} does not match its checksum, so nothing was kept. Try again; if "
        "it fails again, a proxy or EVENTJAX_MIRROR is serving other files than the publisher's."
    )


@contextmanager
def _get(url: str) -> Iterator[requests.Response]:
    if mirror := os.environ.get("EVENTJAX_MIRROR"):
        url = mirror.rstrip("/") + urlsplit(url).path
    try:
        with _session().get(url, stream=True, timeout=TIMEOUT_SECONDS) as response:
            yield response
    except requests.RequestException as error:
        raise UserError(
            f"Cannot download {url}: {_reason(error)}. Check the connection and try again, set "
            "EVENTJAX_MIRROR to a server that has the file, or give a local path for the name."
        ) from None


def _reason(error: requests.RequestException) -> str:
    """A few words, where requests nests three exceptions in its message."""
    if error.response is not None:
        return f"the server answered {error.response.status_code} {error.response.reason}"
    if isinstance(error, requests.exceptions.RetryError):
        return "the server is busy or failing; files that have arrived are kept for the next try"
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "the transfer broke off"
    if isinstance(error, requests.ConnectionError | requests.Timeout):
        return "the server cannot be reached"
    return str(error)


@cache
def _session() -> requests.Session:
    """Keeps connections open: one corpus is over two thousand files."""
    session = requests.Session()
    for scheme in ("http://", "https://"):
        session.mount(scheme, HTTPAdapter(max_retries=RETRY))
    return session


def _progress() -> Progress:
    return Progress(console=Console(stderr=True), redirect_stdout=False)
