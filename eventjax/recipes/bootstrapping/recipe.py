"""Bootstrapping: any relation classifier, retrained on what it finds in unlabelled text.

Each round is a workdir of its own, and counts once its record is written.
"""

import logging
import shutil
from dataclasses import replace
from pathlib import Path

from eventjax import workdir as workdirs
from eventjax.corpora.splits import Splits
from eventjax.errors import UserError
from eventjax.features.word_vectors import read_pool
from eventjax.model_folder import link_model
from eventjax.recipes.bootstrapping.findings import write_findings
from eventjax.recipes.bootstrapping.miner import CandidateMiner
from eventjax.recipes.bootstrapping.pool import Candidate, Pool
from eventjax.recipes.bootstrapping.rounds import RECORD, Round
from eventjax.recipes.bootstrapping.selection import Selection
from eventjax.recipes.loading import load
from eventjax.scoring.documents import has_layer
from eventjax.training.recipe import Outcome, Recipe

log = logging.getLogger(__name__)

EPOCHS = 3  # for which a network goes on from the best round so far
FIGURES = ("accuracy", "precision", "recall", "f1", "macro_f1")


class Bootstrapping(Recipe):
    """Round 0 learns from the labelled data alone; each later one adds pairs from the pool."""

    def __init__(self, classifier: Recipe) -> None:
        self.config, self.tasks, self._kind = classifier.config, classifier.tasks, type(classifier)
        self.features, self.selection = classifier.features, self.config.build(Selection)
        self.config.ignored.discard("pool")
        if not self.selection.pool:
            raise UserError(
                f"rounds is {self.selection.rounds}, but there is no pool to learn from. "
                "Set --config.pool to a file or folder of unlabelled text, or to sample."
            )

    def fit(self, splits: Splits, workdir: Path) -> Outcome:
        miner, done = self._miner(splits, workdir), list[Round]()
        metric = self.tasks["relations"].metric
        homes = [workdir / "checkpoints" / str(n) for n in range(self.selection.rounds + 1)]
        kept: Round = Round(0, {})
        for home in homes:
            if not (home / RECORD).exists():
                self._round(splits, miner, done, home, homes[kept.number]).write(home)
            done.append(last := Round.read(home))
            kept = max(
                done, key=lambda round: round.scores["dev"][metric]
            )  # the earliest of equals
            link_model(homes[kept.number], workdir)
            log.info(
                f"round {last.number:>3}  added {len(last.added):>5,}  dev F1 "
                f"{100 * last.scores['dev']['f1']:5.2f}{'  best' if last is kept else ''}"
            )
        model = load(workdir)
        sections = write_findings(workdir, miner, done, kept.number, miner.new_pairs(model))
        return Outcome(model, kept.history, kept.best_epoch, {"sections": sections})

    def _miner(self, splits: Splits, workdir: Path) -> CandidateMiner:
        """Reads the pool, claims the workdir, and finds the pairs that the rounds choose from."""
        gold, pool = self.gold(splits), Pool.of(read_pool(self.selection.pool), splits)
        if not pool.sentences:
            raise UserError(
                f"The pool {self.selection.pool} has no sentences but those of the labelled data. "
                "Set --config.pool to other text."
            )
        # `rounds` may change, but not to or from 0: a plain run's checkpoints are not rounds.
        contents = self._classifier().fingerprints(gold) | {
            "pool": f"in rounds: {pool.fingerprint}"
        }
        workdirs.claim(workdir, self.config, contents)
        miner = CandidateMiner.of(pool, gold["relations"].train, self.selection.max_gap)
        log.info(
            f"The pool has {len(pool.sentences):,} sentences, with {len(miner.matches):,} matches "
            f"of {len(miner.seeds):,} seeds and {len(miner.cued):,} other candidates."
        )
        return miner

    def _classifier(self, **changes: object) -> Recipe:
        # The pool as it is on disk may hold test sentences, so the classifier is not told of it.
        config = self.config.changed(pool="", **changes)
        config.setting("model", "tagger")
        return self._kind(config)  # type: ignore[call-arg]

    def _round(
        self, splits: Splits, miner: CandidateMiner, done: list[Round], home: Path, best: Path
    ) -> Round:
        classifier, added = self._classifier(), list[Candidate]()
        if done:
            shutil.rmtree(home, ignore_errors=True)  # half a round is cheap to do again
        home.mkdir(parents=True, exist_ok=True)
        if done:
            earlier = [candidate for round in done for candidate in round.added]
            model = load(best)
            if not (added := self.selection.select(miner, earlier, model)):
                return Round(len(done), done[-1].scores)
            # No word joins a network's vocabulary: weights of a new shape would be compiled anew.
            epochs = min(EPOCHS, self.config.resolved.get("epochs", EPOCHS))
            changes = {"init_from": str(best), "epochs": epochs, "min_count": 2**31}
            if not (model.finder and self.config.resolved.get("doc2vec")):  # that one starts anew
                changes["end_epochs"] = 1 if model.finder else 0
            classifier = self._classifier(**changes)
            workdirs.claim(
                home, classifier.config, {}
            )  # or the vectors would be a stranger's files
            link_model(best, home, "vectors*")  # saving then finds them there, and copies nothing
            splits = replace(splits, train=splits.train + miner.pool.documents(earlier + added))
        outcome, task, scores = classifier.fit(splits, home), self.tasks["relations"], {}
        for name, documents in ("dev", splits.dev), ("test", splits.test):
            if has_layer(documents, task.layer):
                found = task.score(task.gold(documents), outcome.model.predict(documents))
                scores[name] = {figure: found[figure] for figure in FIGURES}
        return Round(len(done), scores, added, outcome.history, outcome.best_epoch)
