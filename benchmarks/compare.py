"""Times eventjax and PyTorch on the same model and the same sentences, in turns, in one process.

python -m benchmarks.compare --config db_lstm8:paper --config.data=propbank_ewt
"""

import argparse
import json
import os
import statistics
import sys
from collections.abc import Callable
from typing import Any

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # leave PyTorch some of the GPU

import jax
import torch

from benchmarks.torch_crf import BatchedCRF
from benchmarks.torch_peer import Peer
from eventjax.components import Config
from eventjax.config import refuse_unused, resolve
from eventjax.config_files import load_config, shipped_values
from eventjax.errors import UserError
from eventjax.main import parse
from eventjax.runtime import keep_freed_memory
from eventjax.timing import Workload, race

try:
    from torchcrf import CRF
except ImportError:
    CRF = BatchedCRF

PEERS: dict[str, Callable[[Workload], Peer]] = {
    "usual": lambda work: Peer(work, CRF, strong=False),
    "strong": lambda work: Peer(work, CRF, strong=True),
    "batched": lambda work: Peer(work, BatchedCRF, strong=True),
    "half": lambda work: Peer(work, BatchedCRF, strong=True, half=True),
}


def compare(config: Config, peers: list[str], tokens: int, repeats: int) -> dict[str, Any]:
    work = Workload(config, tokens)
    devices = work.model.devices
    runners = {"eventjax": work} | {name: PEERS[name](work) for name in peers}
    result: dict[str, Any] = {
        "setting": f"{devices}, {devices.compute(config['precision']).precision}, "
        f"jax {jax.__version__}, torch {torch.__version__} on {torch.get_num_threads()} threads, "
        f"{work.tokens:,} tokens a pass, usual and strong with {CRF.__module__}"
    }
    for job in "train", "predict":
        jobs = {name: getattr(runner, job) for name, runner in runners.items()}
        race(jobs, 1)  # compiles, and warms every cache
        seconds = race(jobs, repeats)
        result[job] = {
            name: {
                "tokens_per_second": work.tokens / statistics.median(passes),
                "ratios": sorted(a / b for a, b in zip(passes, seconds["eventjax"], strict=True)),
            }
            for name, passes in seconds.items()
        }
    return result


def show(result: dict[str, Any]) -> None:
    print(result["setting"])
    for job in "train", "predict":
        for name, row in result[job].items():
            low, *_, high = [*row["ratios"][:1], *row["ratios"]]
            lead = f"eventjax is {statistics.median(row['ratios']):.2f}x ({low:.2f} to {high:.2f})"
            speed = f"{job:<8}{name:<9}{row['tokens_per_second']:>10,.0f} tokens/s"
            print(speed if name == "eventjax" else f"{speed}  {lead}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--config", default="db_lstm8:paper")
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=["usual", "strong", "batched"])
    parser.add_argument("--tokens", type=int, default=50_000)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--json", action="store_true")
    arguments = parse(parser, sys.argv[1:])
    keep_freed_memory()  # for both sides
    try:
        fields = load_config(arguments.config, arguments.overrides)
        refuse_unused([config := resolve(fields)], shipped_values(fields))
        result = compare(config, arguments.peers, arguments.tokens, arguments.repeats)
    except UserError as error:
        sys.exit(str(error))
    if arguments.json:
        print(json.dumps({"config": arguments.config} | result, indent=2))
    else:
        show(result)


if __name__ == "__main__":
    main()
