"""A model's files: in a folder of the user's, or on the Hugging Face hub."""

import hashlib
import json
import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from eventjax.errors import UserError, first_line

log = logging.getLogger(__name__)

CONFIG, WEIGHTS = "config.json", "model.safetensors"
TOKENIZER, VOCABULARY, TOKENIZER_OPTIONS = "tokenizer.json", "vocab.txt", "tokenizer_config.json"
LOG_IN = "log in with `hf auth login`, or set HF_TOKEN"

Files = dict[str, Path]  # by their names above


class Folder:
    commit = ""

    def __init__(self, name: str) -> None:
        self.name, self._path = name, Path(name).expanduser().resolve()

    def find(self, name: str) -> Path | None:
        return self._path / name if (self._path / name).is_file() else None


class Hub:
    """One commit of a repository. A file is fetched when asked for, unless the cache has it."""

    def __init__(self, name: str) -> None:
        self._given = name
        self.name, _, self.commit = name.partition("@")
        if config := self.find(CONFIG):
            self.commit = config.parent.name  # so that a branch cannot move between two files

    def find(self, name: str) -> Path | None:
        """None only if the hub has said, now or earlier, that there is no such file."""
        from huggingface_hub import errors, hf_hub_download

        remedy = (
            "Check the path, or the name and the network. A name looks like "
            "google-bert/bert-base-cased."
        )
        try:
            return Path(hf_hub_download(self.name, name, revision=self.commit or None))
        except errors.LocalEntryNotFoundError:
            if name != CONFIG and self._is_absent(name):
                return None
            problem = f"its {name} is not in the hub's cache and could not be downloaded"
            if name != CONFIG:
                remedy = (
                    "The hub is busy or out of reach: try again. If the cache holds every file "
                    "that the model has, set HF_HUB_OFFLINE=1."
                )
        except errors.EntryNotFoundError:
            return None
        except errors.HFValidationError:
            problem = "no model on the hub can have that name"
        except errors.RevisionNotFoundError:
            problem = f"the hub has no revision {self.commit!r} of it"
        except errors.GatedRepoError:
            problem = "the model is gated"
            remedy = f"Accept its terms at https://huggingface.co/{self.name}, then {LOG_IN}."
        except errors.RepositoryNotFoundError:
            problem = "the hub has no such model that you may read"
            remedy += f" For a private model, {LOG_IN}."
        except OSError as error:
            problem = f"its {name} could not be downloaded ({first_line(error)})"
        raise UserError(f"The encoder {self._given!r} is not a folder, and {problem}. {remedy}")

    def _is_absent(self, name: str) -> bool:
        """Whether the cache remembers a 404, or else the user vouches for a cached model."""
        from huggingface_hub import _CACHED_NO_EXIST, constants, try_to_load_from_cache

        def cached(name: str) -> object:
            return try_to_load_from_cache(self.name, name, revision=self.commit)

        if cached(name) is _CACHED_NO_EXIST:
            return True
        # The weights are fetched last, so a download that broke off does not pass for whole.
        vouched = constants.HF_HUB_OFFLINE and isinstance(cached(WEIGHTS), str)
        if vouched and name == TOKENIZER_OPTIONS:
            log.warning(f"The hub's cache has no {name} for {self.name}, so it is read without.")
        return vouched


def require(source: Folder | Hub, *choices: str) -> Path:
    """The first of these files that the model has."""
    if path := next(filter(None, map(source.find, choices)), None):
        return path
    if isinstance(source, Hub) and choices == (WEIGHTS,):
        raise UserError(
            f"The encoder {source.name!r} has no {WEIGHTS}, and .bin weights are pickles, which "
            f"are never opened. Give {source.name}@refs/pr/N, where N is the pull request that "
            f"adds safetensors at https://huggingface.co/{source.name}/discussions."
        )
    raise UserError(
        f"The encoder {source.name!r} has no {' or '.join(choices)}. Load it in transformers, "
        "write the model and its tokenizer with save_pretrained, and give that folder."
    )


def gather(source: Folder | Hub) -> Files:
    """The files that the model needs, and no others."""
    config, tokenizer = require(source, CONFIG), require(source, TOKENIZER, VOCABULARY)
    options = source.find(TOKENIZER_OPTIONS)
    paths = config, tokenizer, require(source, WEIGHTS), options  # the digest takes this order
    return {path.name: path for path in paths if path}


def digest(paths: Iterable[Path]) -> str:
    """Of the files' contents, wherever they lie."""
    total = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            total.update(hashlib.file_digest(file, "sha256").digest())
    return total.hexdigest()[:16]


def read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise damaged(path, error) from None


def damaged(path: Path, cause: object) -> UserError:
    return UserError(f"The encoder's file {path} cannot be used ({cause}). Get a whole copy of it.")
