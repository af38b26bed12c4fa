"""Pretrained word vectors: parsed once, then memory-mapped."""

import hashlib
import logging
import shutil
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from eventjax.cache import cache_folder, short_digest
from eventjax.errors import UserError, suggest
from eventjax.features import gensim_data
from eventjax.features.subwords import Subwords
from eventjax.saving import reading_manifest, replacing
from eventjax.workdir import write_json

log = logging.getLogger(__name__)

MANIFEST = "vectors.json"


@dataclass(frozen=True, eq=False)
class Vectors:
    """Words are found by their sorted 64-bit hashes, so loading builds no dictionary."""

    keys: np.ndarray  # [words], ascending
    rows: np.ndarray  # [words], each key's row of the table
    table: np.ndarray  # [rows, dim]
    subwords: Subwords | None
    fingerprint: str  # of the content, wherever it came from

    @property
    def dim(self) -> int:
        return self.table.shape[1]

    def __len__(self) -> int:
        return len(self.keys)

    def lookup(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Vectors [words, dim], zero where missing, and whether each was found [words].

        Tries the word, then its lower case, then its subwords or else its capitalised form.
        """
        places = {word: place for place, word in enumerate(dict.fromkeys(words))}
        exact, lower = self._find(list(places)), self._find([word.lower() for word in places])
        rows = np.where(exact >= 0, exact, lower)
        if not self.subwords:  # some tables keep a single spelling of a word, such as "However"
            rows = np.where(rows >= 0, rows, self._find([word.capitalize() for word in places]))
        found = rows >= 0
        vectors = np.zeros((len(places), self.dim), np.float32)
        vectors[found] = self.table[rows[found]]
        if self.subwords:  # fastText's vector is the mean of a word's own row and its n-grams'
            for word, place in places.items():
                ngrams = self.subwords.of(word if rows[place] == exact[place] else word.lower())
                if count := len(ngrams) + int(found[place]):
                    vectors[place] = (vectors[place] + ngrams.sum(axis=0)) / count
                    found[place] = True
        order = [places[word] for word in words]
        return vectors[order], found[order]

    def _find(self, words: Sequence[str]) -> np.ndarray:
        """Each word's row, or -1."""
        keys = _keys(words)
        nearest = np.searchsorted(self.keys, keys).clip(max=len(self) - 1)
        return np.where(self.keys[nearest] == keys, self.rows[nearest], -1)

    @classmethod
    def open(cls, name_or_path: str) -> "Vectors":
        """The vectors of a file or of a gensim-data name, from the cache after the first time."""
        path = Path(name_or_path).expanduser()
        if path.is_file():
            status = path.stat()
            entry = short_digest(str(path.resolve()))
            version = f"{status.st_size}-{status.st_mtime_ns}-{status.st_ctime_ns}"
            return cls._cached(entry, version, nullcontext(path))
        if name_or_path in gensim_data.NAMES:
            return cls._cached(name_or_path, "published", gensim_data.published_file(name_or_path))
        raise UserError(
            f"The vectors {name_or_path!r} are neither a file nor a gensim-data name. "
            f"Check the path, or give a name. {suggest(name_or_path, gensim_data.NAMES)}"
        )

    @classmethod
    def _cached(cls, entry: str, version: str, source: AbstractContextManager[Path]) -> "Vectors":
        from filelock import FileLock

        folder = cache_folder("vectors") / entry / version
        with suppress(UserError):  # without the lock, as a filled cache may be read-only
            return cls.load(folder)
        with FileLock(cache_folder("locks") / entry):
            with suppress(UserError):  # another process may have held the lock to fill it
                return cls.load(folder)
            with source as path:
                from eventjax.features.vector_files import read_vectors

                log.info("Reading the vectors in %s; later runs take them from the cache.", path)
                vectors = cls.of(*read_vectors(path))
            shutil.rmtree(folder.parent, ignore_errors=True)  # earlier versions of the file
            vectors.save(folder)
            return cls.load(folder)

    @classmethod
    def of(cls, words: Sequence[str], table: np.ndarray, subwords: Subwords | None) -> "Vectors":
        """From words and their rows, [words, dim]."""
        keys, rows = np.unique(_keys(words), return_index=True)  # a repeated word's first row
        digest = hashlib.sha256()
        for array in (keys, rows, table):
            digest.update(array.data)
        if subwords:
            digest.update(subwords.table.data)
            digest.update(f"{subwords.shortest}-{subwords.longest}".encode())
        return cls(keys, rows, table, subwords, digest.hexdigest()[:16])

    def save(self, folder: Path) -> None:
        """Killed at any point, this leaves the folder's old table or the new one, whole.

        The arrays are named by fingerprint, and count only once the manifest names it.
        """
        with suppress(UserError):
            if self.load(folder).fingerprint == self.fingerprint:
                return
        arrays = {"keys": self.keys, "rows": self.rows, "table": self.table}
        manifest: dict[str, object] = {"fingerprint": self.fingerprint, "ngram_sizes": None}
        if self.subwords:
            arrays["subwords"] = self.subwords.table
            manifest["ngram_sizes"] = [self.subwords.shortest, self.subwords.longest]

        folder.mkdir(parents=True, exist_ok=True)
        for name, array in arrays.items():
            with replacing(_array_path(folder, self.fingerprint, name)) as draft:
                np.save(draft, array)
        write_json(folder / MANIFEST, manifest)
        for path in folder.glob("vectors-*-*.npy"):
            if self.fingerprint not in path.name:
                path.unlink()

    @classmethod
    def load(cls, folder: Path) -> "Vectors":
        """Maps what `save` wrote. Rows are read from disk only as they are looked up."""

        def mapped(name: str) -> np.ndarray:
            return np.asarray(np.load(_array_path(folder, fingerprint, name), mmap_mode="r"))

        with reading_manifest(folder / MANIFEST, f"vectors saved in {folder} are") as manifest:
            fingerprint, sizes = manifest["fingerprint"], manifest["ngram_sizes"]
            subwords = Subwords(mapped("subwords"), *sizes) if sizes else None
            return cls(mapped("keys"), mapped("rows"), mapped("table"), subwords, fingerprint)


def _array_path(folder: Path, fingerprint: str, name: str) -> Path:
    return folder / f"vectors-{fingerprint}-{name}.npy"


def _keys(words: Sequence[str]) -> np.ndarray:
    """Even among three million words, the chance of any clash is one in four million."""
    encoded = (word.encode(errors="surrogatepass") for word in words)
    digests = (hashlib.blake2b(word, digest_size=8).digest() for word in encoded)
    return np.frombuffer(b"".join(digests), "<u8")
