"""Opening a saved model of any kind."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from eventjax import workdir as workdirs
from eventjax.components import Config
from eventjax.model.predictor import Chain, Predictor
from eventjax.model_folder import open_model


def load(workdir: str | Path, allow: Collection[str] = ()) -> Predictor:
    """The trained model in a workdir.

    Its outside components must be in modules that are imported already, or are in `allow`.
    """
    return _read(*open_model(workdir), [allow] if isinstance(allow, str) else allow)


def _read(folder: Path, manifest: dict[str, Any], allow: Collection[str]) -> Predictor:
    """Each kind is imported here, so that a model loads only the libraries that it runs on."""
    if "chain" in manifest:
        parts = [folder / "chain" / str(number) for number in range(manifest["chain"])]
        return Chain(_read(p, workdirs.read_record(p / workdirs.MANIFEST), allow) for p in parts)
    config = Config(manifest["settings"], allow)
    if config.values["model"] == "document_types":
        from eventjax.recipes.classical.document_types import DocumentTypes

        return DocumentTypes.read(folder, config, manifest)
    if config.values["model"] == "pair_logreg":
        from eventjax.recipes.classical.pair_logreg import PairLogreg

        return PairLogreg.read(folder, config, manifest)
    from eventjax.model.model import Model

    return Model.read(folder, config)
