"""A BERT's sizes, and the choice of its layers."""

import re
from dataclasses import dataclass, fields
from pathlib import Path

from eventjax.errors import UserError
from eventjax.transformer.files import damaged, read_json

Groups = list[list[int]]  # layers are averaged within a group, and groups are concatenated

SUPPORTED: dict[str, tuple] = {  # the first is what a config that is silent means
    "model_type": ("bert",),
    "position_embedding_type": ("absolute",),
    "hidden_act": ("gelu", "gelu_new", "gelu_pytorch_tanh", "relu"),
    "is_decoder": (False,),
}


@dataclass(frozen=True)
class Architecture:
    """A BERT's hyperparameters, under the names of config.json and with its defaults."""

    num_hidden_layers: int = 12
    hidden_size: int = 768
    intermediate_size: int = 3072
    num_attention_heads: int = 12
    vocab_size: int = 30522
    type_vocab_size: int = 2
    max_position_embeddings: int = 512
    layer_norm_eps: float = 1e-12
    hidden_act: str = "gelu"

    @classmethod
    def read(cls, path: Path) -> "Architecture":
        """Reads a config.json, and refuses a model that `bert.py` would run wrongly."""
        config = read_json(path)
        for key, choices in SUPPORTED.items():
            if config.get(key, choices[0]) not in choices:
                raise UserError(
                    f"{path}: the encoder's {key} is {config[key]!r}, and only "
                    f"{' or '.join(map(repr, choices))} is supported. Choose a model of BERT's "
                    "layout, such as google-bert/bert-base-cased."
                )
        values = {field.name: config.get(field.name, field.default) for field in fields(cls)}
        for key, value in values.items():
            if type(value) is not type(getattr(cls, key)) or not value:
                raise damaged(path, f"{key} is {value!r}")
        sizes = cls(**values)
        if sizes.hidden_size % sizes.num_attention_heads:
            raise damaged(path, f"{sizes.num_attention_heads} heads do not divide hidden_size")
        return sizes

    def groups(self, layers: str) -> Groups:
        """Reads "6,9,12" or "5-8+9-12". Nothing means the upper half."""
        depth, groups = self.num_hidden_layers, []
        for group in (layers.replace(" ", "") or f"{depth // 2 + 1}-{depth}").split("+"):
            chosen: set[int] = set()
            for part in group.split(","):
                match = re.fullmatch(r"(\d{1,4})(?:-(\d{1,4}))?", part)
                if not match or not int(match[1]) <= int(match[2] or match[1]) <= depth:
                    raise UserError(
                        f"encoder_layers is {layers!r}, but this encoder's layers are 0 (the "
                        f"embeddings) to {depth}. Write, say, {depth}, 1-{depth} or 0,{depth}; "
                        "a + concatenates such groups."
                    )
                chosen.update(range(int(match[1]), int(match[2] or match[1]) + 1))
            groups.append(sorted(chosen))
        return groups


def format_groups(groups: Groups) -> str:
    """The canonical text for a choice of layers, which `Architecture.groups` reads back."""

    def runs(group: list[int]) -> str:
        firsts = [layer for layer in group if layer - 1 not in group]
        lasts = [layer for layer in group if layer + 1 not in group]
        pairs = zip(firsts, lasts, strict=True)
        return ",".join(f"{a}-{b}" if a < b else str(a) for a, b in pairs)

    return "+".join(map(runs, groups))
