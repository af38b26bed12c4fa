"""`eventjax benchmark --config CONFIG [--json]`"""

import argparse
import json

from eventjax.commands import options
from eventjax.config import refuse_unused, resolve
from eventjax.config_files import load_config, shipped_values
from eventjax.errors import UserError
from eventjax.runtime import keep_freed_memory


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_config(parser)
    parser.add_argument("--tokens", type=int, default=100_000, help="in one pass (%(default)s)")
    parser.add_argument("--repeats", type=int, default=5, help="timed passes (%(default)s)")
    parser.add_argument("--json", action="store_true", help="print JSON in place of text")


def run(arguments: argparse.Namespace) -> None:
    from eventjax.timing import benchmark  # JAX, which --help must not wait for

    keep_freed_memory()
    if min(arguments.tokens, arguments.repeats) < 1:
        raise UserError("--tokens and --repeats must be at least 1.")
    fields = load_config(arguments.config, arguments.overrides)
    refuse_unused([config := resolve(fields)], shipped_values(fields))
    result = benchmark(config, arguments.tokens, arguments.repeats)
    if arguments.json:
        print(json.dumps(result, indent=2))
        return
    print(f"{result['device']}, {result['precision']}, rows {result['row_fill']:.0%} full")
    for job in "train", "predict":
        slowest, fastest = result[f"{job}_spread"]
        speed = result[f"{job}_tokens_per_second"]
        share = f"{result[f'{job}_share_of_product']:.0%} of a large product's speed"
        print(f"{job:<8}{speed:>10,.0f} tokens/s  ({slowest:,.0f} to {fastest:,.0f})  {share}")
    print(f"product {result['product_gflops']:>10,.0f} GFLOP/s")
    print(f"compile {result['compile_seconds']:>10.1f} s, not counted above")
