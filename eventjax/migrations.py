"""Reading what earlier releases wrote. Files are converted in memory, as they are read.

Format 1 has one task a network, and its weights lie at the top of one tree. Format 2 groups them
under the embeddings, the encoder and each task's head.
"""

from pathlib import Path
from typing import Any

from eventjax.errors import UserError

FORMAT_VERSION = 2
REMOVED_FIELDS = ("fused_kernel",)  # a stored config.json is a config too
FIRST_DEFAULTS = {"selection": "believed"}  # a sweep's folders are named without these values


def upgrade(record: dict[str, Any], path: Path) -> dict[str, Any]:
    """A run.json or a model's manifest, in the current format."""
    version = record.get("format_version", 0)
    if version not in range(1, FORMAT_VERSION + 1):
        raise UserError(
            f"{path} has format version {version}, from a newer release: this eventjax reads up to "
            f"{FORMAT_VERSION}. Upgrade eventjax."
        )
    if version > 1 or "names" not in record:
        return record
    settings, vocabularies = record["settings"], record["names"]
    labels = [label or "" for label in vocabularies.pop("labels")]
    learned: dict[str, Any] = {"labels": dict(zip(labels, record["label_counts"], strict=True))}
    if path.parent.name == "predicates":  # the detector took its predicates for triggers
        settings["task"] = "predicates"
        # Only the role model's manifest has the word.
        learned["of_events"] = b'"of_events": true' in (path.parents[1] / path.name).read_bytes()
    else:
        record["vocabularies"] = vocabularies
    return record | {
        "finder": (path.parent / "predicates" / "weights.npz").exists() and "predicates",
        "tasks": {settings["task"]: learned},
        "temperatures": {settings["task"]: record.get("temperature", 1.0)},
    }


def upgrade_weights(weights: dict[str, Any], task: str) -> dict[str, Any]:
    """A tree of weights, or of their gradients or moments. `task` is the network's first."""
    rest, head = dict(weights), f"heads_{task}"
    if head in weights:
        return weights
    upgraded = {"embeddings": rest.pop("tokens", {}), head: rest.pop("head", {})}
    if task in ("frames", "relations"):  # their recurrent layers are the head's own
        upgraded[head] |= rest.pop("predicate", {}) | rest
    else:
        upgraded |= {"word_path": rest.pop("word_path", {}), "encoder": rest}
    return {name: part for name, part in upgraded.items() if part}


def upgrade_state(state: Any, task: str) -> Any:
    """A checkpoint, as the plain dicts and lists that Orbax reads."""
    if isinstance(state, list):
        return [upgrade_state(part, task) for part in state]
    if not isinstance(state, dict):
        return state
    if any(name.startswith("heads_") for name in state):
        return state
    if "head" in state or "classes" in state:
        return upgrade_weights(state, task)
    return {name: upgrade_state(part, task) for name, part in state.items()}
