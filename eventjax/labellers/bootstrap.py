"""Bootstrapping: any relation classifier, retrained on what it finds in unlabelled text."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from eventjax import workdir as workdirs
from eventjax.bootstrapping.mine import Mine
from eventjax.bootstrapping.pool import Pool
from eventjax.bootstrapping.rounds import Rounds, link_model
from eventjax.config import Settings
from eventjax.corpora.splits import Splits
from eventjax.document import Document
from eventjax.errors import UserError
from eventjax.labellers.inputs import Inputs
from eventjax.labellers.labeller import Labeller, Outcome, labeller_class, load

log = logging.getLogger(__name__)


class Bootstrap(Labeller):
    """The classifier of the round that dev picked. Saved, it is a model like any other."""

    def __init__(self, settings: Settings, kept: Labeller) -> None:
        self.settings, self.kept, self.labels = settings, kept, kept.labels

    @classmethod
    def fit(cls, settings: Settings, splits: Splits, workdir: Path) -> tuple[Self, Outcome]:
        from eventjax.reports.bootstrap import write_findings

        mine = prepare(settings, splits, workdir)
        rounds = Rounds(settings, splits, mine, workdir / "checkpoints")
        for round in rounds.run():
            link_model(rounds.workdir(rounds.kept.number), workdir)
            log.info(
                f"round {round.number:>3}  added {len(round.added):>5,}  dev F1 "
                f"{100 * round.scores['dev']['f1']:5.2f}{'  best' if round is rounds.kept else ''}"
            )
        labeller, kept = cls(settings, load(workdir)), rounds.kept
        sections = write_findings(workdir, mine, rounds, mine.new_pairs(labeller))
        return labeller, Outcome(kept.history, kept.best_epoch, {"sections": sections})

    @classmethod
    def load(cls, folder: Path, settings: Settings, manifest: dict[str, Any]) -> Self:
        plain = replace(settings, rounds=0)
        return cls(settings, labeller_class(plain).load(folder, plain, manifest))

    def write(self, workdir: Path) -> None:
        self.kept.write(workdir)

    def label(self, documents: list[Document]) -> list[Document]:
        return self.kept.label(documents)


def prepare(settings: Settings, splits: Splits, workdir: Path) -> Mine:
    """Reads the pool, claims the workdir, and finds the pairs that the rounds choose from."""
    if not settings.pool:
        raise UserError(
            f"rounds is {settings.rounds}, but there is no pool to learn from. "
            "Set --config.pool to a file or folder of unlabelled text, or to sample."
        )
    inputs = Inputs.of(settings, splits)
    pool = Pool.of(inputs.pool(), splits)
    if not pool.sentences:
        raise UserError(
            f"The pool {settings.pool} has no sentences but those of {settings.data}. "
            "Set --config.pool to other text."
        )
    labelled = replace(inputs, settings=replace(settings, pool=""))  # not to read the pool twice
    # `rounds` may change, but not to or from 0: a plain run's checkpoints are not rounds.
    contents = labelled.fingerprints() | {"pool": f"in rounds: {pool.fingerprint}"}
    workdirs.claim(workdir, settings, contents)
    mine = Mine.of(pool, inputs.train, settings.max_gap)
    log.info(
        f"The pool has {len(pool.sentences):,} sentences, with {len(mine.matches):,} matches "
        f"of {len(mine.seeds):,} seeds and {len(mine.cued):,} other candidates."
    )
    return mine
