"""Every setting, with its default and its permitted values. docs/configs.md describes them."""

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from eventjax.errors import UserError, suggest
from eventjax.scoring.tagged import SEQEVAL_METRICS

if TYPE_CHECKING:
    from ml_collections import ConfigDict


# The tasks that each model can learn.
MODELS = {
    "tagger": ("frames", "triggers"),
    "deeb": ("triggers",),
    "window": ("triggers",),
    "marked_pair": ("relations",),
    "three_part": ("relations",),
    "pair_logreg": ("relations",),
    "document_types": ("labels",),
}


def _one_of(*choices: str) -> Any:
    return dataclasses.field(default=choices[0], metadata={"choices": choices})


def _number(default: float, least: float = 0, below: float = math.inf) -> Any:
    return dataclasses.field(default=default, metadata={"range": (least, below)})


_NETWORKS = ("tagger", "deeb", "window", "marked_pair", "three_part")

# Fields that may be turned on only where another field has one of some values.
_NEEDS = {
    "peepholes": ("cell", ("lstm",)),
    "recurrent_dropout": ("cell", ("highway",)),
    "drop_punctuation": ("task", ("triggers",)),
    "prior_bias": ("task", MODELS["tagger"]),
    "tune_recall": ("task", MODELS["tagger"]),
    **dict.fromkeys(("init_from", "encoder"), ("model", _NETWORKS)),
    "word_path": ("task", MODELS["tagger"]),
    "doc2vec": ("model", ("three_part", "pair_logreg")),
    **dict.fromkeys(("relation", "negatives", "rounds"), ("task", ("relations",))),
}


@dataclass(frozen=True)
class Settings:
    """A config, checked and frozen."""

    task: str = _one_of("frames", "triggers", "relations", "labels")
    data: str = "sample"
    format: str = ""
    label_column: str = ""
    train_share: float = _number(1.0, least=1e-6, below=math.nextafter(1, 2))
    pool: str = ""
    seed: int = _number(0, below=2**31)

    # Inputs
    vectors: str = ""
    encoder: str = ""
    encoder_layers: str = ""
    tune_vectors: bool = False
    train_vectors: bool = False
    doc2vec: int = _number(0, below=4097)
    word_size: int = _number(64, least=1, below=4097)
    min_count: int = _number(1, least=1)
    lowercase: bool = False
    characters: int = _number(0, below=1025)
    entities: bool = False
    drop_punctuation: bool = False
    context: int = _number(5, below=32)
    region_mark: bool = True
    distance: int = _number(0, below=1025)

    # Network
    model: str = _one_of(*MODELS)
    cell: str = _one_of("lstm", "gru", "highway")
    peepholes: bool = False
    layers: int = _number(8, least=1, below=65)
    hidden: int = _number(128, least=1, below=4097)
    direction: str = _one_of("alternating", "both", "forward")
    residual: bool = True
    layer_norm: bool = False
    word_path: int = _number(0, below=4097)
    crf: bool = True

    # DEEB-RNN
    sentence_hidden: int = _number(200, least=1, below=4097)
    word_supervision: float = _number(1.0)
    sentence_supervision: float = _number(1.0)

    # Windows
    window: int = _number(9, least=1, below=32)
    filters: int = _number(200, least=1, below=4097)

    # Relations
    relation: str = ""
    max_gap: int = _number(8, least=1, below=101)
    negatives: float = _number(0.0, below=100)

    # Bootstrapping
    rounds: int = _number(0, below=101)
    selection: str = _one_of("believed", "source", "self_training")
    added_weight: float = _number(0.1)

    # Classical models
    folds: int = _number(5, least=2, below=101)

    # Regularisation
    dropout: float = _number(0.0, below=1)
    input_dropout: float = _number(0.0, below=1)
    word_dropout: float = _number(0.0, below=1)
    recurrent_dropout: float = _number(0.0, below=1)
    weight_decay: float = _number(0.0)
    averaging: float = _number(0.0, below=1)

    # Rare labels
    class_weights: float = _number(0.0)
    prior_bias: bool = False
    tune_recall: bool = False

    # Training
    epochs: int = _number(30, least=1)
    predicate_epochs: int = _number(12)
    batch_tokens: int = _number(1600, least=1, below=2**20 + 1)
    learning_rate: float = _number(1e-3)
    warmup_steps: int = _number(0)
    half_life: float = _number(0.0)
    clip_norm: float = _number(1.0)
    patience: int = _number(0)
    max_minutes: float = _number(0.0)
    save_minutes: float = _number(5.0)
    select_by: str = _one_of(*SEQEVAL_METRICS, "f1", "macro_f1")
    init_from: str = ""
    precision: str = _one_of("auto", "float32", "bfloat16")

    @classmethod
    def of(cls, config: "Mapping[str, Any] | ConfigDict") -> "Settings":
        values = dict(config.items())
        values.pop("fused_kernel", None)  # in the workdirs of releases up to 0.2.0
        for name in values:
            field_type(name)
        return cls(**values)

    def __post_init__(self) -> None:
        for field in dataclasses.fields(self):
            _check(field, getattr(self, field.name))
        if self.task not in MODELS[self.model]:
            tasks = " or ".join(MODELS[self.model])
            raise UserError(f"The model {self.model} learns {tasks}, not {self.task}.")
        for name, size in ("context", self.context), ("window", self.window):
            if size and size % 2 == 0:
                raise UserError(f"{name} is {size}, but it is centred on a word. Make it odd.")
        for name, (other, values) in _NEEDS.items():
            if getattr(self, name) and getattr(self, other) not in values:
                raise UserError(
                    f"{name} has no meaning with {other}={getattr(self, other)}. "
                    f"Turn it off, or set {other} to {' or '.join(values)}."
                )
        if self.encoder and self.doc2vec:
            raise UserError("A model of Doc2Vec vectors reads no words. Unset encoder or doc2vec.")
        if self.encoder_layers and not self.encoder:
            raise UserError("encoder_layers has no meaning without an encoder. Set encoder too.")
        if self.select_by.startswith("seqeval") and self.task not in MODELS["tagger"]:
            raise UserError(f"seqeval cannot score {self.task}. Set select_by to f1 or macro_f1.")
        if self.task == "frames" and not (self.context or self.region_mark or self.distance):
            raise UserError("Nothing shows the predicate. Set context, region_mark or distance.")


# The fields that decide what a model's weights mean.
ARCHITECTURE = (
    *("task", "model", "cell", "peepholes", "layers", "hidden", "direction", "residual", "crf"),
    *("layer_norm", "word_path"),
    *("tune_vectors", "word_size", "lowercase", "characters", "entities"),
    *("context", "region_mark", "distance", "sentence_hidden", "window", "filters", "doc2vec"),
)


def defaults(**changes: Any) -> "ConfigDict":
    """A config to start from: the defaults, with the given changes."""
    from ml_collections import ConfigDict

    return ConfigDict(dataclasses.asdict(Settings.of(changes))).lock()


def field_type(name: str) -> Any:
    types = {field.name: field.type for field in dataclasses.fields(Settings)}
    if name not in types:
        raise UserError(f"The config has no field {name!r}. {suggest(name, types)}")
    return types[name]


def _check(field: dataclasses.Field, value: Any) -> None:
    name, kind = field.name, field_type(field.name)
    if type(value) is not kind and (type(value), kind) != (int, float):
        raise UserError(f"{name} is {value!r}, but it must be of type {kind.__name__}.")
    if (choices := field.metadata.get("choices")) and value not in choices:
        raise UserError(f"{name} cannot be {value!r}. {suggest(value, choices)}")
    if "range" in field.metadata:
        least, below = field.metadata["range"]
        if not least <= value < below:
            limit = f" and below {below}" if below < math.inf else ""
            raise UserError(f"{name} is {value}, but it must be at least {least}{limit}.")
