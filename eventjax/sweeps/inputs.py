"""What a row's runs read, checked and fingerprinted before any of them starts."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from eventjax import workdir as workdirs
from eventjax.components import Config
from eventjax.document import Document
from eventjax.errors import UserError
from eventjax.fingerprints import fingerprint
from eventjax.recipes.choice import build_recipe
from eventjax.training.data import Data
from eventjax.workdir import WEIGHTS

# The fields that say where an input is. What it holds is compared instead.
PLACES = ("data", "format", "label_column", "span_layer", "vectors", "encoder", "pool", "init_from")
_READING = (*PLACES, "task", "relation", "encoder_layers")


@dataclass(frozen=True)
class Material:
    contents: dict[str, str]  # a fingerprint of each split, the vectors and the other inputs
    test: list[Document]


def gather(rows: Iterable[Config]) -> Iterator[Material]:
    """One for each row. Rows that read the same share it."""

    @cache
    def corpus(data: Data) -> tuple:
        splits = data.load()
        parts = {
            name: [(d.sentences, d.labels) for d in part] for name, part in vars(splits).items()
        }
        return splits, {name: fingerprint(part) for name, part in parts.items()}

    known: dict[tuple, Material] = {}
    for config in rows:
        key = (*map(config.resolved.get, _READING), *config.outside)
        if key not in known:
            # Where the seed draws dev, one seed's draw identifies the corpus as well as another's.
            splits, contents = corpus(replace(config.build(Data), seed=0, train_share=1.0))
            recipe, source = build_recipe(config), config.resolved.get("init_from", "")
            others = recipe.fingerprints(recipe.gold(splits))
            others |= {"data": "", "init_from": _weights_fingerprint(source)}
            known[key] = Material(contents | others, splits.test)
        yield known[key]


def _weights_fingerprint(workdir: str) -> str:
    if not workdir:
        return ""
    path = Path(workdir).expanduser() / workdirs.MODEL / WEIGHTS
    if not path.is_file():
        raise UserError(f"init_from is {workdir}, which holds no weights. Give a trained workdir.")
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
