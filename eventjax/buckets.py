"""A workdir in a bucket: a run works in a local copy, and sends what changes at every save.

So Orbax, memory maps and the reports see ordinary files. A bucket can neither rename a folder nor
lock one, so a ledger in it names the run that may write, and the files that do not count: those
that are being added, and those that are being removed.
"""

import json
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from eventjax.cache import cache_folder, short_digest
from eventjax.errors import UserError, first_line
from eventjax.saving import draft_folder

LEDGER = ".ledger.json"
_STAMPS = "generation", "ETag", "mtime", "created"  # each kind of storage has its own


def is_remote(address: str | Path) -> bool:
    return "://" in str(address)


def local_home(address: str | Path) -> Path:
    """Where this machine keeps its copies of a workdir."""
    return cache_folder("workdirs") / short_digest(str(address))


class Bucket:
    def __init__(self, address: str) -> None:
        import fsspec

        self._address, self._owner = address, ""
        self._fetched: dict[str, object] = {}
        self._sent: dict[str, object] = {}  # the version that the bucket has of each local file
        with self._reaching():
            folders = {"auto_mkdir": True} if address.startswith("file:") else {}
            self._system, self._root = fsspec.url_to_fs(
                address, use_listings_cache=False, **folders
            )

    def files(self, folder: str = "") -> dict[str, object]:
        """The version of each file that counts, by its path in the workdir."""
        with self._reaching():
            void = {LEDGER, *self._ledger().get("void", ())}
            listed = self._system.find(self._path(folder), detail=True)
        found = {path.removeprefix(self._path("")): info for path, info in listed.items()}
        return {
            name: (info["size"], next(filter(None, map(info.get, _STAMPS)), None))
            for name, info in found.items()
            if name not in void and not name.endswith("/")
        }

    def has(self, name: str) -> bool:
        with self._reaching():
            return self._system.exists(self._path(name))

    def fetch(self, files: dict[str, object], folder: Path) -> None:
        with self._reaching():
            for name in files:
                if (folder / name).resolve().is_relative_to(folder.resolve()):
                    (folder / name).parent.mkdir(parents=True, exist_ok=True)
                    self._system.get_file(self._path(name), str(folder / name))
        self._fetched, self._sent = files, _versions(folder)

    def cached(self, folder: str) -> Path:
        """A local workdir with this one's `folder`, fetched only if that has changed."""
        files, home = self.files(folder), local_home(self._address) / "read"
        if not (copy := home / short_digest(ascii(sorted(files.items())))).exists():
            home.mkdir(parents=True, exist_ok=True)
            with draft_folder(home) as partial:
                self.fetch(files, Path(partial, "copy"))
                for earlier in home.glob("[!.]*"):
                    shutil.rmtree(earlier, ignore_errors=True)
                if files:
                    Path(partial, "copy").rename(copy)
        return copy

    def send(self, folder: Path) -> None:
        """Killed at any point, this leaves the earlier checkpoints or the new ones, whole."""
        versions = _versions(folder)
        with self._reaching():
            ledger = self._ledger()
            if not self._owner:  # the first time: take over, and finish what a killed run began
                if self.files() != self._fetched:
                    raise UserError(
                        f"Another run is using {self._address}. Wait for it, or give another "
                        "--workdir."
                    )
                self._owner, void = uuid.uuid4().hex, ledger.get("void", [])
                self._remove([name for name in void if self._system.exists(self._path(name))])
            elif ledger.get("owner") != self._owner:
                raise UserError(
                    f"Another run has started in {self._address}, and this one stops in its "
                    "favour. Give each run a --workdir of its own."
                )
            self._record(sorted(versions.keys() - self._sent.keys()))
            for name in sorted(versions):
                if versions[name] != self._sent.get(name):
                    self._system.put_file(str(folder / name), self._path(name))
            dropped = sorted(self._sent.keys() - versions.keys())
            self._record(dropped)
            self._remove(dropped)
        self._sent = versions

    def exchange(self, old: list[str], folder: Path, last: str) -> None:
        """Replaces files by a folder's. `last` is absent until all the others are in place."""
        with self._reaching():
            self._remove(sorted(old, key=lambda name: name != last))
            for name in sorted(_versions(folder), key=lambda name: name == last):
                self._system.put_file(str(folder / name), self._path(name))

    def _ledger(self) -> dict:
        try:
            return json.loads(self._system.cat_file(self._path(LEDGER)))
        except FileNotFoundError:
            return {}

    def _record(self, void: list[str]) -> None:
        ledger = json.dumps({"owner": self._owner, "void": void})
        self._system.pipe_file(self._path(LEDGER), ledger.encode())

    def _remove(self, names: list[str]) -> None:
        for name in names:
            self._system.rm_file(self._path(name))

    def _path(self, name: str) -> str:
        return f"{self._root.rstrip('/')}/{name}"

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except UserError:
            raise
        except Exception as error:  # each kind of storage has errors of its own
            raise UserError(
                f"Cannot use {self._address} ({type(error).__name__}: {first_line(error)}). Check "
                "that the bucket exists, that you may use it, and that the gcs extra is installed."
            ) from None


def _versions(folder: Path) -> dict[str, object]:
    files = (path for path in folder.rglob("[!.]*") if path.is_file())
    found = {path.relative_to(folder).as_posix(): path.stat() for path in files}
    return {name: (s.st_ino, s.st_size, s.st_mtime_ns) for name, s in found.items()}
