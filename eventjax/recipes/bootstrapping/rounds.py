"""The record of one round of bootstrapping."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from eventjax import workdir as workdirs
from eventjax.document import Relation, Span
from eventjax.recipes.bootstrapping.pool import Candidate
from eventjax.recipes.bootstrapping.seeds import is_related

RECORD = "round.json"


@dataclass
class Round:
    number: int
    scores: dict[str, dict[str, float]]  # on dev, and on test if there is one
    added: list[Candidate] = field(default_factory=list)
    history: list[dict[str, Any]] = field(default_factory=list)
    best_epoch: int = 0

    def summary(self) -> dict[str, Any]:
        positives = sum(is_related(candidate.relation) for candidate in self.added)
        counts = {"added_positives": positives, "added_negatives": len(self.added) - positives}
        return {"round": self.number, **counts, **self.scores}

    def write(self, folder: Path) -> None:
        added = [(index, asdict(relation)) for index, relation in self.added]
        workdirs.write_json(folder / RECORD, vars(self) | {"added": added})

    @classmethod
    def read(cls, folder: Path) -> Self:
        record = workdirs.read_json(folder / RECORD)
        added = [
            Candidate(index, Relation(**r | {end: Span(**r[end]) for end in ("head", "tail")}))
            for index, r in record["added"]
        ]
        return cls(**record | {"added": added})
