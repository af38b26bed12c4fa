"""The corpora that a run learns from."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from eventjax.components import Range, Seed
from eventjax.corpora.placement import usual_layer
from eventjax.corpora.splits import Splits, load_splits
from eventjax.errors import UserError


@dataclass(frozen=True, kw_only=True)
class Data:
    data: str = "sample"
    repeats: str = ""
    format: str = ""
    label_column: str = ""
    train_share: Annotated[float, Range(1e-6, 1.000001)] = 1.0
    seed: Seed = 0
    span_layer: Literal["", "triggers", "entities", "events"] = ""
    task: str = "frames"

    def load(self, documents: Any = None) -> Splits:
        """One corpus, a mixture of several, or the documents that a program gives in its place."""
        several = "," in self.data and not Path(self.data).expanduser().exists()
        names = [name.strip() for name in self.data.split(",")] if several else [self.data]
        repeats = self.repeats.replace(" ", "").split(",") if self.repeats else ["1"] * len(names)
        if len(repeats) != len(names) or not all(n.isdecimal() and int(n) <= 100 for n in repeats):
            raise UserError(
                f"repeats is {self.repeats!r}. Give a whole number up to 100 for each corpus of "
                f"data, which names {len(names)}."
            )
        mixture = Splits([], [], [])
        layer = self.span_layer or usual_layer(self.task.replace(" ", "").split(","))
        for corpus, times in zip(names if documents is None else [documents], repeats, strict=True):
            reading = self.format, self.label_column, self.train_share
            splits = load_splits(corpus, self.seed, *reading, layer)
            mixture.train += splits.train * int(times)
            mixture.dev += splits.dev
            mixture.test += splits.test
        return mixture
