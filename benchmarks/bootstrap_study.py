"""Does bootstrapping help? Test F1 at round 0 and at the kept round, by selection, over seeds.

The control trains for the same rounds with the added pairs at weight 0. What it gains comes from
more epochs and more choices on dev, and not from the pool. The same command again resumes.

    python -m benchmarks.bootstrap_study --config.data=semeval2010_task8 --config.train_share=0.1 \
        --config.vectors=glove-wiki-gigaword-300 --config.pool=WIKIEXTRACTOR_FOLDER
"""

import argparse
import shutil
import statistics
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from eventjax import workdir as workdirs
from eventjax.components import Config
from eventjax.config import refuse_unused, resolve
from eventjax.config_files import load_config, shipped_values
from eventjax.errors import UserError
from eventjax.runs import run
from eventjax.runtime import keep_freed_memory
from eventjax.training.data import Data

ARMS: dict[str, dict[str, Any]] = {
    "source": {"selection": "source"},
    "believed": {"selection": "believed"},
    "self_training": {"selection": "self_training"},
    "control": {"selection": "believed", "added_weight": 0.0},
}


def run_seed(configs: dict[str, Config], workdir: Path) -> Iterator[tuple[str, Path]]:
    """Round 0 is the same in every arm, so the first arm's is copied to the others."""
    first = workdir / next(iter(configs))
    for arm, config in configs.items():
        print(f"seed {config['seed']}, {arm}", file=sys.stderr)
        if (home := workdir / arm) != first and not (home / "checkpoints").exists():
            workdirs.claim(home, config, workdirs.read_record(first / "run.json")["contents"])
            shutil.copytree(first / "checkpoints" / "0", home / "checkpoints" / "0")
        run(config, home)
        yield arm, home


def figures(workdir: Path) -> dict[str, float]:
    record = workdirs.read_json(workdir / "rounds.json")
    first, kept, last = (100 * record["rounds"][n]["test"]["f1"] for n in (0, record["kept"], -1))
    added = sum(round["added_positives"] for round in record["rounds"])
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
        fields = load_config(arguments.config, overrides)
        if not resolve(fields).build(Data).load().test:
            raise UserError(f"{fields.data} has no test split, and the study needs one. Add it.")
        for seed in arguments.seeds:
            configs = {
                arm: resolve({**fields, **ARMS[arm], "seed": seed}) for arm in arguments.arms
            }
            refuse_unused(configs.values(), shipped_values(fields))
            for arm, workdir in run_seed(configs, arguments.workdir / f"seed-{seed}"):
                results.setdefault(arm, []).append(figures(workdir))
    except UserError as error:
        sys.exit(str(error))
    show(results)


if __name__ == "__main__":
    main()
