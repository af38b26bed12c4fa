"""Where downloads, parsed vectors and compiled programs are kept between runs."""

import hashlib
import os
from pathlib import Path


def cache_folder(name: str) -> Path:
    """A folder under $EVENTJAX_CACHE, or else under the user's cache. It may not exist yet."""
    user_cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("EVENTJAX_CACHE") or user_cache / "eventjax") / name


def short_digest(text: str) -> str:
    """The start of the text's SHA-256, to name a file or folder by. The text may be any path."""
    return hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest()[:16]
