"""From a config to its tasks and its network."""

from collections.abc import Mapping
from typing import Any

from eventjax.components import Config, Registry
from eventjax.encoders.deeb import Deeb
from eventjax.encoders.embeddings import Embeddings
from eventjax.encoders.encoder import Encoder, RecurrentEncoder
from eventjax.encoders.window import Window
from eventjax.errors import UserError
from eventjax.features.featuriser import FeatureSettings, Featuriser
from eventjax.heads.arguments import Arguments
from eventjax.heads.head import Head
from eventjax.heads.pairs import MarkedPair, ThreePart
from eventjax.heads.tags import Tags
from eventjax.layers.compute import Compute
from eventjax.layers.word_path import WordPath
from eventjax.model.network import Network
from eventjax.tasks.frames import Frames, Predicates
from eventjax.tasks.relations import Relations, ThreePartRelations
from eventjax.tasks.task import Task
from eventjax.tasks.triggers import Triggers

TASKS = Registry(
    "task",
    Task,
    {"frames": Frames, "triggers": Triggers, "relations": Relations, "predicates": Predicates},
)
HEADS = Registry(
    "head",
    Head,
    {"tags": Tags, "arguments": Arguments, "marked_pair": MarkedPair, "three_part": ThreePart},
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
        tasks[task.name] = config.build(kind, **learned[task.name]) if learned else task
    if model in _ONLY_FOR and list(tasks) != [_ONLY_FOR[model]]:
        raise UserError(f"The model {model} learns {_ONLY_FOR[model]}, not {config['task']}.")
    return tasks


def build_features(config: Config, tasks: Mapping[str, Task]) -> FeatureSettings:
    return config.build(FeatureSettings, doc2vec=getattr(tasks.get("relations"), "doc2vec", 0))


def build_network(
    config: Config, tasks: Mapping[str, Task], featuriser: Featuriser, compute: Compute
) -> Network:
    chosen, heads = split_list(config.setting("head", "")), {}
    if chosen != [""] and len(chosen) != len(tasks):
        raise UserError(f"head is {config['head']}. Give one for each task, empty for its usual.")
    for task, name in zip(tasks.values(), chosen * len(tasks), strict=False):
        kind = config.choose(HEADS, task.head)
        if name:  # it must read the arrays that the task makes for its usual head
            kind = config.choose(Registry("head", kind, {task.head: kind}), name)
        counts = tuple(task.labels.values())
        heads[task.name] = config.build(kind, label_counts=counts, compute=compute)
    sizes = {name: len(vocabulary) for name, vocabulary in featuriser.vocabularies.items()}
    embeddings = config.build(
        Embeddings, features=featuriser.settings, sizes=sizes, compute=compute
    )
    kind = config.choose(ENCODERS)
    if kind is RecurrentEncoder and all(head.is_deep for head in heads.values()):
        return Network(embeddings, None, None, heads)
    idle = {} if config.values.get("word_path") else {"dropout": 0.0}  # it then takes no dropout
    word_path = config.build(WordPath, compute=compute, **idle)
    return Network(embeddings, config.build(kind, compute=compute), word_path, heads)


def split_list(value: str) -> list[str]:
    return [item.strip() for item in value.split(",")]
