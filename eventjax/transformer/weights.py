"""A safetensors checkpoint, read as the parameters that `bert.py` expects."""

import re
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open

from eventjax.transformer.architecture import Architecture
from eventjax.transformer.files import damaged

Parameters = dict[str, np.ndarray]


class Weights:
    """Reads tensors as float32 when asked for them, and checks their shapes."""

    def __init__(self, path: Path, sizes: Architecture) -> None:
        self._path, self._sizes = path, sizes
        try:
            self._file = safe_open(path, "numpy")
        except (OSError, SafetensorError) as error:
            raise damaged(path, error) from None
        self._keys = {_modern(key): key for key in self._file.keys()}  # noqa: SIM118

    def table(self, kind: str, rows: int) -> np.ndarray:
        """The "word", "position" or "token_type" embeddings, [rows, hidden]."""
        return self._read(f"embeddings.{kind}_embeddings.weight", rows, self._sizes.hidden_size)

    def norm(self, name: str) -> Parameters:
        """The parameters of the layer norm in the named part."""
        scale = self._read(f"{name}.LayerNorm.weight", self._sizes.hidden_size)
        return {"scale": scale, "bias": self._read(f"{name}.LayerNorm.bias", len(scale))}

    def block(self, index: int) -> dict[str, Parameters]:
        """The parameters of one `TransformerBlock`, counted from 0."""
        name = f"encoder.layer.{index}"
        hidden, inner = self._sizes.hidden_size, self._sizes.intermediate_size
        return {
            "query": self._dense(f"{name}.attention.self.query", hidden, hidden),
            "key": self._dense(f"{name}.attention.self.key", hidden, hidden),
            "value": self._dense(f"{name}.attention.self.value", hidden, hidden),
            "attention_output": self._dense(f"{name}.attention.output.dense", hidden, hidden),
            "attention_norm": self.norm(f"{name}.attention.output"),
            "intermediate": self._dense(f"{name}.intermediate.dense", hidden, inner),
            "output": self._dense(f"{name}.output.dense", inner, hidden),
            "output_norm": self.norm(f"{name}.output"),
        }

    def _dense(self, name: str, inputs: int, outputs: int) -> Parameters:
        kernel = self._read(f"{name}.weight", outputs, inputs).T
        return {"kernel": kernel, "bias": self._read(f"{name}.bias", outputs)}

    def _read(self, name: str, *shape: int) -> np.ndarray:
        if name not in self._keys:
            raise damaged(self._path, f"it has no {name}")
        header = self._file.get_slice(self._keys[name])
        if header.get_dtype() not in ("F64", "F32", "F16", "BF16"):
            raise damaged(self._path, f"{name} is quantised, to {header.get_dtype()}")
        if (found := tuple(header.get_shape())) != shape:
            raise damaged(self._path, f"{name} has the shape {found}, and the config says {shape}")
        return self._file.get_tensor(self._keys[name]).astype(np.float32, copy=False)


def _modern(key: str) -> str:
    """Checkpoints with a head have a prefix, and those from TensorFlow have its names."""
    return re.sub(r"\.beta$", ".bias", re.sub(r"\.gamma$", ".weight", key.removeprefix("bert.")))
