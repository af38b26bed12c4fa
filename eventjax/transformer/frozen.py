"""A frozen transformer that gives each word a vector, with a cache in memory and on disk."""

import json
import logging
import os
import re
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

import numpy as np

from eventjax.cache import cache_folder, short_digest
from eventjax.errors import UserError
from eventjax.saving import duplicate, reading_manifest
from eventjax.transformer.architecture import Architecture, format_groups
from eventjax.transformer.files import CONFIG, Files, Folder, Hub, digest, gather, require
from eventjax.workdir import write_json

if TYPE_CHECKING:  # opening, saving and loading need no JAX
    from eventjax.transformer.runner import Transformer

log = logging.getLogger(__name__)

FOLDER, MANIFEST = "encoder", "encoder.json"
CHUNK_WORDS = 30_000  # encoded together: enough to fill the batches, in bounded memory
METHOD = 1  # raise it when the same model gives other vectors, so that the cache is not used

Words = tuple[str, ...]
SentenceVectors = dict[Words, np.ndarray]  # [words, dim] for each sentence


@dataclass
class _Cache:
    """Shared by the encoders with one fingerprint, for as long as any of them lives."""

    transformer: "Transformer | None" = None
    prepared: SentenceVectors = field(default_factory=dict)
    recent: SentenceVectors = field(default_factory=dict)


_CACHES: WeakValueDictionary[str, _Cache] = WeakValueDictionary()


@dataclass(frozen=True, eq=False)
class FrozenTransformer:
    """A pretrained model's files and a choice of its layers. `open` and `load` make one."""

    name: str
    revision: str  # the hub's commit, or a folder's digest
    layers: str
    content: str  # the digest of the files
    files: Files = field(repr=False)
    sizes: Architecture = field(repr=False)
    linkable: bool = field(repr=False)  # nobody will edit the files, so copies may be hard links
    precision: str = "auto"

    @cached_property
    def fingerprint(self) -> str:
        return short_digest(json.dumps([self.content, self.layers]))

    @cached_property
    def dim(self) -> int:
        return self.sizes.hidden_size * len(self.sizes.groups(self.layers))

    @cached_property
    def _cache(self) -> _Cache:
        return _CACHES.setdefault(f"{self.fingerprint} {self.precision}", _Cache())

    @classmethod
    def open(
        cls, name_or_folder: str, layers: str = "", precision: str = "auto"
    ) -> "FrozenTransformer":
        """The model in a folder, or the hub's NAME or NAME@REVISION."""
        local = os.path.isdir(os.path.expanduser(name_or_folder))
        source = Folder(name_or_folder) if local else Hub(name_or_folder)
        sizes = Architecture.read(require(source, CONFIG))  # before any weights are downloaded
        layers, files = format_groups(sizes.groups(layers)), gather(source)
        content = digest(files.values())
        revision = source.commit or content
        return cls(source.name, revision, layers, content, files, sizes, not local, precision)

    def encode(self, sentences: Sequence[Sequence[str]]) -> np.ndarray:
        """Float16 [words, dim]: the sentences' words end to end."""
        cache, keys = self._cache, [tuple(words) for words in sentences if len(words)]
        wanted = [key for key in dict.fromkeys(keys) if key not in cache.prepared]
        recent = cache.recent
        if missing := [key for key in wanted if key not in recent]:
            # Copied, so that one sentence does not keep its whole call's array alive.
            recent = {key: recent[key].copy() for key in wanted if key in recent}
            for chunk in _chunks(missing):
                recent |= self._compute(chunk)
            cache.recent = recent
        rows = [cache.prepared[key] if key in cache.prepared else recent[key] for key in keys]
        return np.concatenate([np.empty((0, self.dim), np.float16), *rows])

    def prepare(self, sentences: Sequence[Sequence[str]]) -> None:
        """Makes `encode` a lookup for these sentences, in a file that later runs find again."""
        from filelock import FileLock

        from eventjax.devices import Devices

        keys = sorted({tuple(words) for words in sentences if len(words)})
        if all(key in self._cache.prepared for key in keys):
            return
        precision = Devices(local=True).compute(self.precision).precision
        name = f"{self.fingerprint}-{precision}-{short_digest(json.dumps([METHOD, keys]))}"
        path = cache_folder("encoded") / f"{name}.f16"
        shape = sum(map(len, keys)), self.dim

        def stored() -> bool:
            return path.is_file() and path.stat().st_size == 2 * shape[0] * shape[1]

        if not stored():  # without the lock, as a filled cache may be read-only
            with FileLock(cache_folder("locks") / name):
                if not stored():  # another process may have held the lock to fill it
                    self._write(keys, path)
        self._cache.prepared |= _by_sentence(keys, np.memmap(path, np.float16, "r", shape=shape))

    def _write(self, keys: list[Words], path: Path) -> None:
        total, done, began = sum(map(len, keys)), 0, time.monotonic()
        log.info("Encoding %s words with %s; later runs use the cache.", f"{total:,}", self.name)
        path.parent.mkdir(parents=True, exist_ok=True)
        draft, prepared = path.with_suffix(".partial"), self._cache.prepared
        with draft.open("wb") as file:  # one name, so that a killed run's draft is written over
            for chunk in _chunks(keys):
                computed = self._compute([key for key in chunk if key not in prepared])
                file.writelines(
                    (computed if key in computed else prepared)[key].data for key in chunk
                )
                done += sum(map(len, chunk))
                left = (time.monotonic() - began) * (total - done) / done
                if done < total:
                    log.info("Encoded %d%%; about %.0f s to go.", 100 * done // total, left)
        draft.replace(path)

    def _compute(self, keys: list[Words]) -> SentenceVectors:
        from eventjax.transformer.runner import Transformer

        if not keys:
            return {}
        cache = self._cache
        if not cache.transformer:
            groups = self.sizes.groups(self.layers)
            cache.transformer = Transformer(self.files, self.sizes, groups, self.precision)
        return _by_sentence(keys, cache.transformer(keys))

    def save(self, folder: Path) -> None:
        """Copies the model into a folder. If killed, it leaves the old encoder or the new, whole.

        The files lie in a folder named by their digest, and count once the manifest names it.
        """
        with suppress(UserError):
            if self.load(folder)._record() == self._record():
                return
        home = Path(folder, FOLDER, self.content)
        paths = self.files.values()
        if not (all(map(Path.is_file, paths)) and (self.linkable or digest(paths) == self.content)):
            raise UserError(
                f"The files of the encoder {self.name!r} were changed or removed while it was in "
                "use. Put them back, or train again."
            )
        home.mkdir(parents=True, exist_ok=True)
        for name, path in self.files.items():
            duplicate(path, home / name, self.linkable)
        lengths = {name: (home / name).stat().st_size for name in self.files}
        write_json(home.parent / MANIFEST, self._record() | {"bytes": lengths})
        for other in home.parent.iterdir():
            if other != home and re.fullmatch("[0-9a-f]{16}", other.name):
                shutil.rmtree(other)

    def _record(self) -> dict[str, object]:
        return {key: getattr(self, key) for key in ("name", "revision", "layers", "content")}

    @classmethod
    def load(cls, folder: Path, precision: str = "auto") -> "FrozenTransformer":
        """Reads what `save` wrote. The weights are read when the first sentence needs them."""
        root = Path(folder, FOLDER).resolve()
        with reading_manifest(root / MANIFEST, f"encoder saved in {folder} is") as record:
            lengths = record.pop("bytes")
            files = {name: root / record["content"] / name for name in lengths}
            for name, path in files.items():
                if (size := path.stat().st_size) != lengths[name]:
                    raise ValueError(f"{name} has {size} bytes, not {lengths[name]}")
            sizes = Architecture.read(files[CONFIG])
            return cls(**record, files=files, sizes=sizes, linkable=True, precision=precision)


def _chunks(keys: list[Words]) -> Iterator[list[Words]]:
    first = words = 0
    for end, key in enumerate(keys, 1):
        words += len(key)
        if words >= CHUNK_WORDS or end == len(keys):
            yield keys[first:end]
            first, words = end, 0


def _by_sentence(keys: list[Words], vectors: np.ndarray) -> SentenceVectors:
    ends = np.cumsum([len(key) for key in keys])
    return dict(zip(keys, np.split(np.asarray(vectors), ends[:-1]), strict=True))
