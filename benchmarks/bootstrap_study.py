"""Does bootstrapping help? Test F1 at round 0 and at the kept round, by selection, over seeds.

The control trains for the same rounds with the added pairs at weight 0. What it gains comes from
more epochs and more choices on dev, and not from the pool. The same command again resumes.

    python -m benchmarks.bootstrap_study --config.data=semeval2010_task8 --config.train_share=0.1 \
        --config.vectors=glove-wiki-gigaword-300 --config.pool=WIKIEXTRACTOR_FOLDER
"""

import argparse
import statistics
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from eventjax import workdir as workdirs
from eventjax.api import read_splits
from eventjax.recipes.bootstrapping.rounds import Rounds
from eventjax.config import Settings
from eventjax.config_files import load_config
from eventjax.errors import UserError
from eventjax.labellers.bootstrap import prepare
from eventjax.runtime import keep_freed_memory

ARMS: dict[str, dict[str, Any]] = {
    "source": {"selection": "source"},
    "believed": {"selection": "believed"},
    "self_training": {"selection": "self_training"},
    "control": {"selection": "believed", "added_weight": 0.0},
}


def run_seed(settings: Settings, arms: list[str], workdir: Path) -> Iterator[tuple[str, Rounds]]:
    """Round 0 is the same in every arm, so it is fitted once."""
    splits = read_splits(settings)
    if not splits.test:
        raise UserError(f"{settings.data} has no test split, and the study needs one. Add it.")
    with workdirs.locked(workdir):
        mine = prepare(settings, splits, workdir)
        (workdir / "checkpoints" / "0").mkdir(parents=True, exist_ok=True)
        for arm in arms:
            rounds = Rounds(replace(settings, **ARMS[arm]), splits, mine, workdir / arm)
            if not rounds.workdir(0).exists():
                (workdir / arm).mkdir(exist_ok=True)
                rounds.workdir(0).symlink_to("../checkpoints/0")
            for round in rounds.run():
                print(f"seed {settings.seed}, {arm}: round {round.number}", file=sys.stderr)
            yield arm, rounds


def figures(rounds: Rounds) -> dict[str, float]:
    first, kept, last = (
        100 * round.scores["test"]["f1"] for round in (rounds.done[0], rounds.kept, rounds.done[-1])
    )
    added = sum(round.summary()["added_positives"] for round in rounds.done)
    return {"round 0": first, "kept": kept, "change": kept - first, "last": last, "added": added}


def show(results: dict[str, list[dict[str, float]]]) -> None:
    for arm, seeds in results.items():
        print(arm)
        for name in seeds[0]:
            values = [seed[name] for seed in seeds]
            spread = statistics.stdev(values) if len(values) > 1 else 0.0
            each = " ".join(f"{value:6.1f}" for value in values)
            print(f"  {name:<8}{statistics.mean(values):6.1f}, deviation {spread:4.1f}:  {each}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--config", default="causal_bootstrap")
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    parser.add_argument("--arms", nargs="+", choices=ARMS, default=list(ARMS))
    parser.add_argument("--workdir", type=Path, default="runs/bootstrap_study")
    overrides = [word for word in sys.argv[1:] if word.startswith("--config.")]
    arguments = parser.parse_args([word for word in sys.argv[1:] if word not in overrides])
    keep_freed_memory()
    results: dict[str, list[dict[str, float]]] = {}
    try:
        settings = Settings.of(load_config(arguments.config, overrides))
        for seed in arguments.seeds:
            workdir = arguments.workdir / f"seed-{seed}"
            for arm, rounds in run_seed(replace(settings, seed=seed), arguments.arms, workdir):
                results.setdefault(arm, []).append(figures(rounds))
    except UserError as error:
        sys.exit(str(error))
    show(results)


if __name__ == "__main__":
    main()
