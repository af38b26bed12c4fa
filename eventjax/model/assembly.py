"""From a config to its tasks and its network."""

from collections.abc import Mapping
from typing import Annotated, Any

from eventjax.components import Config, Range, Registry
from eventjax.encoders.deeb import Deeb
from eventjax.encoders.embeddings import Embeddings
from eventjax.encoders.encoder import Encoder, RecurrentEncoder
from eventjax.encoders.window import Window
from eventjax.errors import UserError
from eventjax.features.featuriser import FeatureSettings, Featuriser
from eventjax.heads.arguments import Arguments
from eventjax.heads.classes import Classes, Flags
from eventjax.heads.head import Head
from eventjax.heads.pairs import MarkedPair, ThreePart
from eventjax.heads.tags import Tags
from eventjax.layers.compute import Compute
from eventjax.layers.word_path import WordPath
from eventjax.model.network import Network
from eventjax.tasks.ends import Causes, Effects, Ends
from eventjax.tasks.events import Attributes, EventArguments
from eventjax.tasks.frames import Frames, Predicates
from eventjax.tasks.labels import Labels
from eventjax.tasks.relations import Relations, ThreePartRelations
from eventjax.tasks.spans import Entities
from eventjax.tasks.task import Task
from eventjax.tasks.triggers import Triggers

TASKS = Registry(
    "task",
    Task,
    {
        "frames": Frames,
        "predicates": Predicates,
        "triggers": Triggers,
        "entities": Entities,
        "arguments": EventArguments,
        "attributes": Attributes,
        "relations": Relations,
        "ends": Ends,
        "effects": Effects,
        "causes": Causes,
        "labels": Labels,
    },
)
_PAIRS = {"marked_pair": MarkedPair, "three_part": ThreePart}
HEADS = Registry(
    "head",
    Head,
    {"tags": Tags, "arguments": Arguments, "flags": Flags, "classes": Classes, **_PAIRS},
)
_RECURRENT = dict.fromkeys(["tagger", "marked_pair", "three_part"], RecurrentEncoder)
ENCODERS = Registry("model", Encoder, {**_RECURRENT, "deeb": Deeb, "window": Window})
_ONLY_FOR = {"deeb": "triggers", "marked_pair": "relations", "three_part": "relations"}


def build_tasks(config: Config, learned: Mapping[str, Any] | None = None) -> dict[str, Task]:
    """By name. `learned` has what each one's `survey` found."""
    model, tasks = config.setting("model", "tagger"), {}
    for name in split_list(config.setting("task", "frames")):
        kind = config.choose(TASKS, name)
        kind = ThreePartRelations if kind is Relations and model == "three_part" else kind
        task = config.build(kind)
        if task.name in tasks:
            raise UserError(
                f"task is {config['task']}, which gives {task.name} twice. Name it once."
            )
        if not learned or task.name in learned:  # an optional task may have been dropped
            tasks[task.name] = config.build(kind, **learned[task.name]) if learned else task
    if ("causes" in tasks) != ("effects" in tasks):
        raise UserError("The tasks effects and causes need each other. Set task=effects,causes.")
    if model in _ONLY_FOR and list(tasks) != [_ONLY_FOR[model]]:
        raise UserError(f"The model {model} learns {_ONLY_FOR[model]}, not {config['task']}.")
    return tasks


def build_features(config: Config, tasks: Mapping[str, Task]) -> FeatureSettings:
    return config.build(FeatureSettings, doc2vec=getattr(tasks.get("relations"), "doc2vec", 0))


def build_network(
    config: Config, tasks: Mapping[str, Task], featuriser: Featuriser, compute: Compute
) -> Network:
    named = list(build_tasks(config.changed()))  # with any that were dropped
    chosen = split_list(config.setting("head", ""))
    if chosen != [""] and len(chosen) != len(named):
        raise UserError(f"head is {config['head']}. Give one for each task, empty for its usual.")
    kinds, encoder_kind = {}, config.choose(ENCODERS)
    choices = dict(zip(named, chosen * len(named), strict=False))
    for name, task in tasks.items():
        usual = config.choose(HEADS, task.head)
        # Another head must read the arrays that the task makes for its usual one.
        heirs = Registry("head", usual, {task.head: usual})
        kinds[name] = config.choose(heirs, choices[name] or task.head)
    has_encoder = encoder_kind is not RecurrentEncoder or not all(k.is_deep for k in kinds.values())
    given: dict[str, Any] = {"compute": compute}
    if has_encoder and any(kind.is_deep for kind in kinds.values()):
        given["layers"] = config.setting("head_layers", 1, Annotated[int, Range(1, 65)])
    heads = {
        name: config.build(kind, **tasks[name].head_arguments(), **given)
        for name, kind in kinds.items()
    }
    sizes = {name: len(vocabulary) for name, vocabulary in featuriser.vocabularies.items()}
    embeddings = config.build(
        Embeddings, features=featuriser.settings, sizes=sizes, compute=compute
    )
    if not has_encoder:
        return Network(embeddings, None, None, heads)
    idle = {} if config.values.get("word_path") else {"dropout": 0.0}  # it then takes no dropout
    word_path = config.build(WordPath, compute=compute, **idle)
    return Network(embeddings, config.build(encoder_kind, compute=compute), word_path, heads)


def split_list(value: str) -> list[str]:
    return [item.strip() for item in value.split(",")]
